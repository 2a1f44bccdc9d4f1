import { css } from 'lit';
import { rowHeight } from './waterfall.js';

export const frameStyles = css`
  :host { display: block; min-width: 0; container-type: inline-size; }
  :host([hidden]), [hidden] { display: none; }
  * { box-sizing: border-box; scrollbar-width: thin; }
  .root { all: initial; display: block; visibility: inherit; direction: ltr; overflow: clip; }
  .root, .probe {
    color-scheme: light dark;
    --_accent-text: var(--agent-chat-accent, light-dark(#4f46e5, #a0a4ff));
    --_accent: var(--agent-chat-accent, light-dark(#4f46e5, #a0a4ff));
    --_background: var(--agent-chat-background, light-dark(#fff, #17181d));
    --_text: var(--agent-chat-text, light-dark(#1a1c23, #ececf1));
    --_success: var(--agent-chat-success, light-dark(#147338, #56d08b));
    --_warning: var(--agent-chat-warning, light-dark(#935006, #f2b857));
    --_danger: var(--agent-chat-danger, light-dark(#b92626, #ff8f8a));
    --_muted: color-mix(in srgb, var(--_text) 70%, var(--_background));
    --_line: color-mix(in srgb, var(--_text) 13%, var(--_background));
    --_surface: color-mix(in srgb, var(--_text) 4%, var(--_background));
  }
  .root {
    font: 13.5px/1.45 var(--agent-chat-font, Inter, system-ui, sans-serif); font-variant-numeric: tabular-nums;
    color: var(--_text); background: var(--_background); overflow-wrap: anywhere;
    border: 1px solid var(--_line); border-radius: var(--agent-chat-radius, 14px);
  }
  :host([theme='light']) :is(.root, .probe) { color-scheme: light; }
  :host([theme='dark']) :is(.root, .probe) { color-scheme: dark; }
  .root.dragging { outline: 2px dashed var(--_accent); outline-offset: -2px; }
  :focus-visible, .tree:focus-visible [aria-selected='true'] { outline: 2px solid var(--_accent); outline-offset: -2px; }
  h2, h3, h4, p, dl, dd, pre { margin: 0; }
  h2 { font-size: 1.15em; font-weight: 650; }
  h3 { font-size: 1.05em; font-weight: 650; }
  h4 { font-size: 1em; font-weight: 600; margin-top: 6px; }
  code, pre { font: 12px/1.5 ui-monospace, SFMono-Regular, Menlo, Consolas, monospace; }
  dt, label, caption, .muted { color: var(--_muted); font-weight: 400; }
  button, select {
    font: inherit; color: inherit; min-height: 32px; padding: 0 11px; cursor: pointer;
    background: var(--_background); border: 1px solid var(--_line); border-radius: 8px;
  }
  button { font-weight: 550; }
  button:hover { background: var(--_surface); }
  .toolbar { display: flex; flex-wrap: wrap; align-items: center; gap: 8px; padding: 14px 16px; }
  .toolbar h2 { margin-right: auto; }
  .option { display: flex; align-items: center; gap: 4px; min-height: 32px; }
  input { accent-color: var(--_accent); }
  .pickers { display: grid; grid-auto-flow: column; grid-auto-columns: auto 1fr; align-items: center; gap: 8px 10px; padding: 0 16px; }
  select { width: 100%; min-width: 0; text-overflow: ellipsis; }
  .problem {
    padding: 8px 12px; border-radius: 8px; border-left: 3px solid var(--_danger);
    background: color-mix(in srgb, var(--_danger) 8%, var(--_background));
  }
  [role='alert'] .problem { margin: 0 16px 10px; }
  .problem code { font-weight: 600; }
  .empty { padding: 56px 16px; text-align: center; color: var(--_muted); }
  .empty strong { display: block; font-size: 1.1em; color: var(--_text); }
  .figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(92px, 1fr)); gap: 10px 16px; padding: 14px 16px; }
  .figures dt { font-size: 0.9em; }
  .figures dd { font-size: 1.2em; font-weight: 600; }
  .panes {
    display: grid; grid-template-columns: minmax(0, 1fr) minmax(280px, 30%);
    grid-template-rows: var(--agent-inspector-height, 480px); border-top: 1px solid var(--_line);
  }
  .details { display: grid; grid-template-columns: minmax(0, 1fr); align-content: start; gap: 8px; padding: 14px 16px; overflow: auto; border-left: 1px solid var(--_line); }
  .heading { display: flex; align-items: baseline; gap: 8px; }
  .heading h3 { flex: 1; }
  .facts { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: 3px 16px; }
  pre { padding: 10px; white-space: pre-wrap; background: var(--_surface); border-radius: 8px; }
  .checks { padding: 14px 16px; border-top: 1px solid var(--_line); }
  .checks .figures { padding: 10px 0 0; }
  table { width: 100%; margin-top: 12px; border-collapse: collapse; font: inherit; }
  caption { caption-side: bottom; padding-top: 8px; text-align: left; font-size: 0.9em; }
  th, td { padding: 6px 0; text-align: left; font-weight: 400; border-bottom: 1px solid var(--_line); }
  thead th { color: var(--_muted); font-size: 0.9em; }
  tr > :not(:first-child) { padding-left: 16px; white-space: nowrap; }
  .meter { display: inline-block; width: 22cqw; height: 6px; margin-right: 10px; border-radius: 3px; background: var(--_line); }
  .meter i { display: block; height: 100%; border-radius: 3px; background: var(--_tone, var(--_muted)); }
  @container (width < 860px) {
    .panes { grid-template-columns: minmax(0, 1fr); grid-template-rows: auto auto; }
    .waterfall { max-height: var(--agent-inspector-height, 480px); }
    .details { max-height: 480px; border-left: 0; border-top: 1px solid var(--_line); }
  }
  @container (width < 560px) {
    .toolbar h2 { width: 100%; }
    .pickers { grid-auto-flow: row; grid-template-columns: auto 1fr; }
    .meter { display: none; }
  }
  @media (pointer: coarse) { button, select { min-height: 42px; } }
`;

export const conversationStyles = css`
  .about { display: grid; gap: 8px; padding: 10px 16px 14px; }
  .about .facts dd { user-select: all; justify-self: start; }
  .report { display: grid; gap: 2px; padding: 8px 12px; border-radius: 8px; border-left: 3px solid var(--_warning); background: color-mix(in srgb, var(--_warning) 9%, var(--_background)); }
  .panes.upper { grid-template-rows: auto; border-bottom: 1px solid var(--_line); }
  .conversation, .upper .details { max-height: var(--agent-inspector-height, 480px); }
  .conversation { position: relative; overflow: auto; }
  .conversation ol { margin: 0; padding: 0; list-style: none; }
  .conversation > button { margin: 10px 16px; }
  .turn { display: grid; gap: 8px; padding: 10px 16px 14px; }
  .turn + .turn { border-top: 1px solid var(--_line); }
  .turn[aria-current='true'] { box-shadow: inset 3px 0 var(--_accent); }
  .line { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 8px; }
  .line > button { margin-left: auto; }
  button[aria-pressed='true'] { color: var(--_accent-text); border-color: currentColor; }
  .said { display: grid; grid-template-columns: 108px minmax(0, 1fr); gap: 6px 12px; }
  /* Stacked accents must not spill over what is around them. */
  .words { white-space: pre-wrap; overflow: hidden; }
  .said dd { justify-self: start; max-width: 100%; }
  dt.down { color: var(--_danger); font-weight: 600; }
  dt.up { color: var(--_success); font-weight: 600; }
  @container (width < 560px) {
    .said { grid-template-columns: minmax(0, 1fr); gap: 0; }
    .said dd + dt { margin-top: 8px; }
  }
`;

export const waterfallStyles = css`
  .run, .step { --_hue: light-dark(#566074, #a3adc2); }
  .model { --_hue: var(--_accent-text); }
  .plan, .workflow { --_hue: light-dark(#0a66a8, #6cbcf5); }
  .tool { --_hue: light-dark(#0b7268, #4fd1bf); }
  .agent { --_hue: light-dark(#9c2bb0, #e59af2); }
  .wait { --_hue: var(--_warning); }
  .succeeded { --_tone: var(--_success); }
  .running { --_tone: var(--_accent-text); }
  .failed { --_tone: var(--_danger); }
  .waiting, .paused, .limited, .interrupted, .unknown, .denied, .tainted { --_tone: var(--_warning); }
  .kind { flex: none; font-size: 10.5px; font-weight: 650; letter-spacing: 0.04em; text-transform: uppercase; color: var(--_hue); }
  .badge {
    flex: none; padding: 0 7px; font-size: 11.5px; font-weight: 550; white-space: nowrap; color: var(--_muted);
    background: var(--_background); border: 1px solid color-mix(in srgb, currentColor 35%, transparent); border-radius: 9px;
  }
  .badge.status { color: var(--_tone, var(--_muted)); }

  .waterfall { display: flex; flex-direction: column; min-height: 0; }
  .axis, .row, .guides { display: grid; grid-template-columns: minmax(0, 44%) minmax(0, 1fr) 92px; align-items: center; }
  .axis, .tree { scrollbar-gutter: stable; }
  .axis { flex: none; height: 30px; overflow: hidden; font-size: 11.5px; color: var(--_muted); background: var(--_surface); border-bottom: 1px solid var(--_line); }
  .axis .name { padding-left: 16px; }
  .tree { flex: 1 1 auto; min-height: 0; overflow: hidden auto; }
  .tree:focus-visible { outline: none; }
  .rows { position: relative; min-height: 100%; }
  .guides { position: absolute; inset: 0; }
  .track { position: relative; grid-column: 2; height: 100%; }
  .track > * { position: absolute; }
  .tick { inset-block: 0; padding-left: 4px; line-height: 29px; white-space: nowrap; border-left: 1px solid var(--_line); }
  .cut { inset-block: 0; background: repeating-linear-gradient(135deg, var(--_line) 0 1.5px, transparent 1.5px 6px); }
  .row { position: absolute; inset-inline: 0; height: ${rowHeight}px; cursor: pointer; }
  .row:hover { background: color-mix(in srgb, var(--_text) 4%, transparent); }
  .row[aria-selected='true'] { background: color-mix(in srgb, var(--_accent) 9%, transparent); box-shadow: inset 3px 0 var(--_accent); }
  .row .name { display: flex; align-items: center; gap: 6px; height: 100%; padding: 0 10px 0 calc(6px + var(--level) * var(--_indent, 14px)); overflow: hidden; }
  .label { min-width: 2em; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
  .fold, .leaf { flex: none; display: grid; place-items: center; width: 24px; height: 100%; margin-right: -6px; }
  .fold::before { content: ''; width: 5px; height: 5px; border: solid var(--_muted); border-width: 0 1.5px 1.5px 0; rotate: -45deg; }
  [aria-expanded='true'] .fold::before { rotate: 45deg; }
  .time { padding-right: 12px; text-align: right; white-space: nowrap; font-size: 12px; color: var(--_muted); }
  .bar { top: 9px; height: 12px; min-width: 3px; border-radius: 3px; background: var(--_hue); forced-color-adjust: none; }
  [aria-expanded] .bar { top: 12px; height: 6px; }
  .failed .bar { background: var(--_danger); }
  :is(.wait, .interrupted, .stopped, .skipped, .unknown) .bar { background: color-mix(in srgb, var(--_hue) 22%, transparent); border: 1px solid var(--_hue); }
  .running .bar { mask: linear-gradient(90deg, #000 60%, #0005); }
  .legend { display: flex; align-items: center; gap: 8px; padding: 6px 16px; font-size: 11.5px; color: var(--_muted); border-top: 1px solid var(--_line); }
  .legend label { display: flex; align-items: center; gap: 4px; flex: none; min-height: 24px; }
  .legend .cut { flex: none; width: 22px; height: 12px; border: 1px solid var(--_line); }
  /* On a phone a bar runs under its name, across the whole row. */
  @container (width < 560px) {
    .axis, .row, .guides { grid-template-columns: minmax(0, 1fr) auto; --_indent: 9px; }
    .track { position: absolute; inset: 0 12px; grid-column: auto; pointer-events: none; }
    .axis { position: relative; }
    .axis > :not(.track), .guides .tick { display: none; }
    .row .bar { top: 25px; height: 4px; }
  }
  @media (forced-colors: active) { .row[aria-selected='true'] { outline: 1px solid Highlight; outline-offset: -1px; } }
`;
