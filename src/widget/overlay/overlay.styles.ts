import { css, unsafeCSS } from 'lit';

/** The screens on which an open panel covers the page. */
export const smallScreen = '(max-width: 520px), (max-height: 420px)';

const ownStyles = css`
  .root {
    --_width: var(--agent-chat-width, 420px);
    --_place: 0;
    --_view-top: 0px;
    --_view-height: 100%;
  }
  .root[popover] { position: fixed; inset: 0; height: auto; pointer-events: none; }
  .root > * { pointer-events: auto; }
  [popover] .panel, .launcher { position: absolute; bottom: var(--_offset); inset-inline-end: var(--_offset); }
  [popover] .panel {
    width: min(var(--_width), 100% - 2 * var(--_offset));
    height: min(var(--agent-chat-height, 700px), 100% - 2 * var(--_offset));
    box-shadow: 0 20px 50px -12px #0004, 0 2px 8px #0001; animation: appear 0.16s ease-out;
  }
  .docked .panel {
    --_offset: 0px;
    height: 100%; border-width: 0; border-inline-start-width: 1px; border-radius: 0; box-shadow: none; animation: none;
  }
  .launcher {
    bottom: calc(var(--_offset) + env(safe-area-inset-bottom) + var(--_place) * 68px);
    display: flex; align-items: center; justify-content: center; gap: 8px; height: 56px; padding: 0 16px;
    min-width: 56px; max-width: min(22em, 100% - 2 * var(--_offset));
    background: var(--_accent); color: var(--_on-accent); font-weight: 600;
    border: 1px solid transparent; border-radius: calc(var(--_radius) * 1.75);
    box-shadow: 0 8px 22px -6px #0006; transition: scale 0.12s;
  }
  .launcher:hover { scale: 1.04; }
  /* The page behind may be of any colour, so the focus ring brings its own background. */
  .launcher:focus-visible { box-shadow: 0 0 0 6px var(--_background); }
  .launcher svg { width: 22px; height: 22px; }
  .line { padding-inline-end: 4px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
  .badge {
    position: absolute; top: -2px; inset-inline-end: -2px; width: 16px; height: 16px;
    background: var(--_danger); border: 2px solid var(--_background); border-radius: var(--_radius);
  }
  .lift { width: 0; height: 0; padding: 0; border: 0; outline: 0; }
  .lift::backdrop { background: none; }
  @media print { .root[popover] { display: none; } }
  @keyframes appear { from { opacity: 0; translate: 0 10px; } }
`;

const fullScreenStyles = css`
  .root[popover] .panel {
    inset: var(--_view-top) 0 auto; width: 100%; height: var(--_view-height); border: 0; border-radius: 0;
    padding: env(safe-area-inset-top) env(safe-area-inset-right) 0 env(safe-area-inset-left);
    overscroll-behavior: contain;
  }
  /* While the keyboard slides in, the page would show between it and the panel. */
  .root[popover]:has([aria-modal]) { background: var(--_background); pointer-events: auto; }
`;

// The query stands outside the templates, since the build's minifier cannot read an expression there.
export const overlayStyles = unsafeCSS(`${ownStyles} @media ${smallScreen} { ${fullScreenStyles} }`);
