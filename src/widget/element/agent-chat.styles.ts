import { css } from 'lit';
import { probeStyles } from './readable-colours.js';

// `all: initial` keeps the page's inherited text styles out. The public variables are only read, with
// a fallback, so that any ancestor can set them.
const ownStyles = css`
  :host { height: var(--agent-chat-height, 600px); }
  :host([mode='floating']), :host([mode='docked']) { display: contents; height: auto; }
  :host([hidden]) { display: none !important; }
  .root { all: initial; }
  .root, .probe {
    color-scheme: light dark;
    --_accent: var(--agent-chat-accent, light-dark(#4f46e5, #a0a4ff));
    --_accent-text: var(--agent-chat-accent, light-dark(#4f46e5, #a0a4ff));
    --_on-accent: var(--agent-chat-on-accent, light-dark(#fff, #14142b));
    --_background: var(--agent-chat-background, light-dark(#fff, #17181d));
    --_text: var(--agent-chat-text, light-dark(#1a1c23, #ececf1));
    --_radius: var(--agent-chat-radius, 16px);
    --_offset: var(--agent-chat-offset, 20px);
    --_muted: color-mix(in srgb, var(--_text) 68%, var(--_background));
    --_line: color-mix(in srgb, var(--_text) 12%, var(--_background));
    --_surface: color-mix(in srgb, var(--_text) 4.5%, var(--_background));
    --_success: var(--agent-chat-success, light-dark(#15803d, #56d08b));
    --_warning: var(--agent-chat-warning, light-dark(#a15807, #f2b857));
    --_danger: var(--agent-chat-danger, light-dark(#c42b2b, #ff8f8a));
    font: var(--agent-chat-font-size, 14.5px) / 1.55 var(--agent-chat-font, Inter, system-ui, sans-serif);
  }
  .root {
    display: block; height: 100%; visibility: inherit; color: var(--_text);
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
  :host([theme='light']) :is(.root, .probe) { color-scheme: light; }
  :host([theme='dark']) :is(.root, .probe) { color-scheme: dark; }
  .root[data-awaited] { visibility: hidden; }
  /* Wrapped in its one pixel, an answer would be laid out as a line for each letter. */
  .announcer { white-space: nowrap; }
  .panel {
    height: 100%; overflow: hidden; background: var(--_background);
    border: 1px solid var(--_line); border-radius: var(--_radius);
  }
  .panel:not(:defined) { display: grid; justify-items: end; align-items: start; padding: 10px; }
  .panel:not(:defined) > * { grid-area: 1 / 1; }
  .panel:not(:defined) > slot { display: none; }
  .placeholder { place-self: center; outline: 0; color: var(--_muted); }
  .placeholder .alert { color: var(--_text); }
  /* Until its code comes, a floating or docked panel is out of the page's way but can keep the focus. */
  .unplaced { position: fixed; inset: 0; z-index: 2147483647; pointer-events: none; }
  .unplaced .panel { opacity: 0; }
  .unplaced .alert { position: absolute; bottom: var(--_offset); inset-inline-end: var(--_offset); max-width: 280px; pointer-events: auto; }
  ::slotted([slot='launcher-icon']), ::slotted([slot='logo']) { flex: none; max-height: 32px; }
  ::slotted([slot='logo']) { max-width: 40%; margin-inline-end: 8px; }
  slot[name='footer'] { display: block; padding-top: 8px; font-size: 0.85em; text-align: center; color: var(--_muted); }
`;

export const shellStyles = [ownStyles, probeStyles];
