import { css } from 'lit';

export const stepStyles = css`
  .row {
    --_tone: var(--_muted);
    position: relative; display: flex; align-items: start; gap: 10px; width: 100%; padding: 8px; padding-inline-start: 12px;
    text-align: start; line-height: 20px; outline-offset: -2px; border-radius: calc(var(--_radius) * 0.5);
  }
  [part] { position: relative; }
  .row[aria-disabled] { cursor: default; animation: arrive 0.25s ease-out; }
  .row[aria-disabled] > .icon-chevron { visibility: hidden; }
  @keyframes arrive { from { opacity: 0; } }
  .row:hover:not([aria-disabled]) { background: var(--_surface); }
  .row > svg { margin-top: 2px; color: var(--_tone); }
  .row > .icon-chevron { color: var(--_muted); transition: rotate 0.15s; }
  [aria-expanded='true'] > .icon-chevron { rotate: 180deg; }
  .row.succeeded { --_tone: var(--_success); }
  .row.running { --_tone: var(--_accent-text); }
  .row.failed { --_tone: var(--_danger); }
  .row.waiting, .row.outside, .row.unknown, .row.unfinished { --_tone: var(--_warning); }
  .pending > .icon-ring { opacity: 0.55; }
  .pending, .skipped, .notNeeded, .cancelled, .removed, .abandoned { color: var(--_muted); }
  .abandoned .title, .removed .title { text-decoration: line-through; }
  .number { min-width: 0.7em; margin-inline-end: -4px; font-size: 0.88em; color: var(--_muted); font-variant-numeric: tabular-nums; }
  .number::before { content: attr(data-number); }
  .number[data-number=''] { visibility: hidden; }
  /* Steps that ran at the same time are tied together by a double line from icon to icon. */
  .joins-above::before, .joins-below::after {
    content: ''; position: absolute; z-index: 1; inset-inline-start: 17.5px; width: 3px; pointer-events: none;
    border-inline: 1px solid color-mix(in srgb, var(--_text) 35%, var(--_background));
  }
  .joins-above::before { top: 0; height: 8px; }
  .joins-below::after { top: 28px; bottom: 0; }
  .words { flex: 1; display: flex; flex-wrap: wrap; column-gap: 8px; min-width: 0; }
  .notes, .duration { font-size: 0.88em; color: var(--_muted); font-variant-numeric: tabular-nums; }
  .notes { color: var(--_tone); }
  .succeeded .notes, .running .notes { color: var(--_muted); }
  .doing { flex-basis: 100%; min-width: 0; font-size: 0.88em; color: var(--_muted); overflow-wrap: anywhere; }
  .duration { white-space: nowrap; }
  .succeeded + .cautions { color: var(--_muted); }
  .cautions { margin-top: -4px; padding: 0 12px 6px; padding-inline-start: 38px; font-size: 0.94em; }
`;
