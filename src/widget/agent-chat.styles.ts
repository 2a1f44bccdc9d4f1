import { css } from 'lit';

// `all: initial` keeps the page's inherited text styles out. The public variables are only read, with
// a fallback, so that any ancestor can set them.
export const shellStyles = css`
  :host { height: var(--agent-chat-height, 600px); }
  :host([mode='floating']), :host([mode='docked']) { display: contents; }
  :host([hidden]) { display: none; }
  .root {
    all: initial;
    --_accent: var(--agent-chat-accent, light-dark(#4f46e5, #a0a4ff));
    --_on-accent: var(--agent-chat-on-accent, light-dark(#fff, #14142b));
    --_background: var(--agent-chat-background, light-dark(#fff, #17181d));
    --_text: var(--agent-chat-text, light-dark(#1a1c23, #ececf1));
    --_radius: var(--agent-chat-radius, 16px);
    --_offset: var(--agent-chat-offset, 20px);
    --_width: var(--agent-chat-width, 420px);
    --_muted: color-mix(in srgb, var(--_text) 68%, var(--_background));
    --_line: color-mix(in srgb, var(--_text) 12%, var(--_background));
    --_surface: color-mix(in srgb, var(--_text) 4.5%, var(--_background));
    --_success: light-dark(#15803d, #56d08b);
    --_warning: light-dark(#a15807, #f2b857);
    --_danger: light-dark(#c42b2b, #ff8f8a);
    display: block; height: 100%; visibility: inherit; color-scheme: light dark; color: var(--_text);
    font: var(--agent-chat-font-size, 14.5px) / 1.55 var(--agent-chat-font, Inter, system-ui, sans-serif);
    overflow-wrap: anywhere; -webkit-text-size-adjust: 100%;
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
  @media (max-width: 520px), (max-height: 420px) {
    [popover] .panel { --_offset: 0px; width: 100%; height: 100%; border: 0; border-radius: 0; }
  }
  .launcher {
    display: flex; align-items: center; justify-content: center; gap: 8px; min-width: 56px; height: 56px; padding: 0 16px;
    background: var(--_accent); color: var(--_on-accent); font-weight: 600;
    border: 1px solid transparent; border-radius: 28px; box-shadow: 0 8px 22px -6px #0006; transition: scale 0.12s;
  }
  .launcher:hover { scale: 1.04; }
  .launcher svg { width: 22px; height: 22px; }
  @keyframes appear { from { opacity: 0; translate: 0 10px; } }
`;
