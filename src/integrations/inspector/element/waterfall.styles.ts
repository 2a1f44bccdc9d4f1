import { css } from 'lit';
import { rowHeight } from './waterfall.js';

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
  .tree:focus-visible [aria-selected='true'] { outline: 2px solid var(--_accent); outline-offset: -2px; }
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
