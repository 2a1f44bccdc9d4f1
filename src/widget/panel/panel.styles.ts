import { css } from 'lit';

export const panelStyles = css`
  :host { position: relative; display: flex; flex-direction: column; }
  .header {
    display: flex; align-items: center; gap: 2px; min-height: 56px; padding: 6px 0; padding-inline: 16px 10px;
    border-bottom: 1px solid var(--_line); container-type: inline-size;
  }
  @container (max-width: 340px) { .label { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); } }
  .mark {
    display: grid; place-items: center; flex: none; width: 28px; height: 28px; margin-inline-end: 8px;
    background: var(--_accent); color: var(--_on-accent); border-radius: calc(var(--_radius) * 0.55);
  }
  h2 { flex: 1; font-size: 1.05em; font-weight: 620; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
  .footer { width: 100%; max-width: 760px; margin: 0 auto; padding: 2px 16px max(14px, env(safe-area-inset-bottom)); }
  .past[aria-expanded='true'] { background: color-mix(in srgb, var(--_accent) 12%, var(--_background)); color: var(--_accent-text); }
  /* These match the transcript, which takes the box's place. */
  .box { flex: 1; min-height: 0; overflow: hidden auto; overscroll-behavior: contain; outline-offset: -2px; }
  .box > div { display: flex; flex-direction: column; gap: 12px; max-width: 760px; min-height: 100%; margin: auto; padding: 18px 16px; }
  .message {
    align-self: end; max-width: 86%; margin-bottom: 4px; padding: 9px 15px; white-space: pre-wrap;
    background: color-mix(in srgb, var(--_accent) 11%, var(--_background));
    border-radius: var(--_radius); border-end-end-radius: calc(var(--_radius) * 0.3);
  }
  .working { display: flex; align-items: center; gap: 8px; line-height: 20px; }
  .working svg { color: var(--_accent-text); }
  .placeholder { margin: auto; color: var(--_muted); }
  .notices .alert { margin-bottom: 8px; }
  .welcome { display: grid; gap: 8px; margin: auto 0; }
  h3 { font-size: 1.5em; font-weight: 650; line-height: 1.2; letter-spacing: -0.02em; }
  .welcome p { margin-bottom: 10px; color: var(--_muted); }
  .starter {
    display: flex; align-items: center; justify-content: space-between; gap: 12px; padding: 10px 13px;
    text-align: start; line-height: 1.4; border: 1px solid var(--_line); border-radius: calc(var(--_radius) * 0.75);
    transition: background 0.12s, border-color 0.12s;
  }
  .starter:hover { background: var(--_surface); border-color: var(--_accent); }
  .starter svg { color: var(--_muted); rotate: 45deg; }
  .starter:dir(rtl) svg { rotate: -45deg; }
`;
