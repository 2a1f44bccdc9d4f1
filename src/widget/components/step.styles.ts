import { css } from 'lit';

export const stepStyles = css`
  .row {
    position: relative; display: flex; align-items: start; gap: 10px; width: 100%; padding: 8px 8px 8px 12px;
    text-align: start; line-height: 20px; outline-offset: -2px; border-radius: 6px;
  }
  .row:hover { background: var(--_surface); }
  .row > svg { margin-top: 2px; color: var(--_tone, var(--_muted)); }
  .row > .icon-chevron { color: var(--_muted); transition: rotate 0.15s; }
  [aria-expanded='true'] > .icon-chevron { rotate: 180deg; }
  .row, .fault { --_tone: var(--_muted); }
  .row.succeeded { --_tone: var(--_success); }
  .row.running { --_tone: var(--_accent); }
  .row.failed, .fault.failed { --_tone: var(--_danger); }
  .row.waiting, .row.outside, .row.unknown, .fault.succeeded { --_tone: var(--_warning); }
  .pending > .icon-ring { opacity: 0.55; }
  .pending, .skipped, .removed, .abandoned { color: var(--_muted); }
  .abandoned .title, .removed .title { text-decoration: line-through; }
  .words { flex: 1; display: flex; flex-wrap: wrap; column-gap: 8px; min-width: 0; }
  .notes, .duration { font-size: 0.88em; color: var(--_muted); font-variant-numeric: tabular-nums; }
  .notes { color: var(--_tone); }
  .succeeded .notes { color: var(--_muted); }
  .duration { white-space: nowrap; }
  .fault, .details, .cautions { padding: 0 12px 10px; padding-inline-start: 38px; font-size: 13px; }
  .fault { color: var(--_tone); }
  .details { padding-top: 4px; display: grid; grid-template-columns: minmax(0, 1fr); gap: 10px; }
  .inner {
    display: grid; grid-template-columns: minmax(0, 1fr); gap: 6px; margin-bottom: 4px; margin-inline-start: 19px;
    padding-inline-start: 5px; border-inline-start: 2px solid var(--_line);
  }
  .inner > .group { padding: 0; border: 0; font-size: 1em; }
  .inner > :not(.group, agent-chat-step) { padding-inline: 12px; }
  .label { margin-bottom: 2px; font-size: 0.92em; font-weight: 600; }
`;
