import { css } from 'lit';

export const historyStyles = css`
  :host { flex: 1; min-height: 0; overflow: hidden auto; overscroll-behavior: contain; }
  .page { display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px; max-width: 760px; margin: auto; padding: 10px 8px; }
  .top { display: flex; align-items: center; gap: 4px; }
  .back svg { rotate: -90deg; }
  .back:dir(rtl) svg { rotate: 90deg; }
  h3 { font-size: 1em; font-weight: 620; }
  h4 { margin: 10px 10px 0; font-size: 0.85em; font-weight: 600; }
  b { font-weight: 600; color: var(--_accent-text); }
  ul { display: grid; grid-template-columns: minmax(0, 1fr); gap: 2px; margin: 0; padding: 0; list-style: none; }
  li {
    display: flex; align-items: center; margin-bottom: 2px; padding-inline-end: 6px;
    border: 1px solid transparent; border-radius: calc(var(--_radius) * 0.65);
  }
  li:hover, li.form { background: var(--_surface); }
  li:has([aria-current]) { background: color-mix(in srgb, var(--_accent) 10%, var(--_background)); }
  .open { flex: 1; display: grid; min-width: 0; padding: 8px 10px; text-align: start; line-height: 1.4; border-radius: inherit; outline-offset: -2px; }
  .title { max-width: 100%; justify-self: start; font-weight: 550; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
  .open .muted { font-size: 0.85em; }
  .open .muted::first-letter { text-transform: uppercase; }
  li.form { display: grid; grid-template-columns: minmax(0, 1fr); gap: 4px; padding: 10px; border-color: var(--_line); }
  .buttons { display: flex; flex-wrap: wrap; justify-content: end; gap: 6px; margin-top: 4px; }
  .button.danger { background: var(--_danger); color: var(--_background); border-color: transparent; }
  input {
    width: 100%; padding: 7px 10px; font: inherit; color: inherit; background: var(--_background);
    border: 1px solid color-mix(in srgb, var(--_text) 22%, var(--_background)); border-radius: calc(var(--_radius) * 0.55);
  }
  input:focus-visible { outline-offset: -1px; }
  .none { padding: 48px 16px; text-align: center; color: var(--_muted); }
  .more { justify-self: center; }
  @media (pointer: coarse) { input { font-size: max(16px, 1em); } }
  @media (hover: hover) and (pointer: fine) { li:not(:hover, :focus-within, :has([aria-current])) .action { opacity: 0; } }
`;
