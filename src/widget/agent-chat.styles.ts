import { css, unsafeCSS } from 'lit';
import { smallScreen } from './controllers/full-screen.js';

// `all: initial` keeps the page's inherited text styles out. The public variables are only read, with
// a fallback, so that any ancestor can set them.
const ownStyles = css`
  :host { height: var(--agent-chat-height, 600px); }
  :host([mode='floating']), :host([mode='docked']) { display: contents; height: auto; }
  :host([hidden]) { display: none !important; }
  .root {
    all: initial;
    --_accent: var(--agent-chat-accent, light-dark(#4f46e5, #a0a4ff));
    --_on-accent: var(--agent-chat-on-accent, light-dark(#fff, #14142b));
    --_background: var(--agent-chat-background, light-dark(#fff, #17181d));
    --_text: var(--agent-chat-text, light-dark(#1a1c23, #ececf1));
    --_radius: var(--agent-chat-radius, 16px);
    --_offset: var(--agent-chat-offset, 20px);
    --_width: var(--agent-chat-width, 420px);
    --_place: 0;
    --_view-top: 0px;
    --_view-height: 100%;
    --_muted: color-mix(in srgb, var(--_text) 68%, var(--_background));
    --_line: color-mix(in srgb, var(--_text) 12%, var(--_background));
    --_surface: color-mix(in srgb, var(--_text) 4.5%, var(--_background));
    --_success: var(--agent-chat-success, light-dark(#15803d, #56d08b));
    --_warning: var(--agent-chat-warning, light-dark(#a15807, #f2b857));
    --_danger: var(--agent-chat-danger, light-dark(#c42b2b, #ff8f8a));
    display: block; height: 100%; visibility: inherit; color-scheme: light dark; color: var(--_text);
    font: var(--agent-chat-font-size, 14.5px) / 1.55 var(--agent-chat-font, Inter, system-ui, sans-serif);
    overflow-wrap: anywhere; -webkit-text-size-adjust: 100%;
    /* Shaping a long run of brackets with contextual forms takes seconds in some fonts. */
    font-variant-ligatures: no-contextual;
  }
  @supports (color: color(from light-dark(red, red) srgb-linear r g b)) {
    /* Black and white contrast equally with a luminance of 0.179. */
    .root {
      --_white: clamp(0, (0.179 - 0.2126 * r - 0.7152 * g - 0.0722 * b) * 100000, 1);
      --_on-accent: var(--agent-chat-on-accent, color(from var(--_accent) srgb-linear var(--_white) var(--_white) var(--_white) / 1));
    }
  }
  :host([theme='light']) .root { color-scheme: light; }
  :host([theme='dark']) .root { color-scheme: dark; }
  .root[popover] { position: fixed; inset: 0; height: auto; pointer-events: none; }
  .root[data-awaited] { visibility: hidden; }
  .root > * { pointer-events: auto; }
  .panel {
    height: 100%; overflow: hidden; background: var(--_background);
    border: 1px solid var(--_line); border-radius: var(--_radius);
  }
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
  ::slotted([slot='launcher-icon']), ::slotted([slot='logo']) { flex: none; max-height: 32px; }
  ::slotted([slot='logo']) { max-width: 40%; margin-inline-end: 8px; }
  slot[name='footer'] { display: block; padding-top: 8px; font-size: 0.85em; text-align: center; color: var(--_muted); }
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
export const shellStyles = [ownStyles, unsafeCSS(`@media ${smallScreen} { ${fullScreenStyles} }`)];
