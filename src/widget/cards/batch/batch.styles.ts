import { css } from 'lit';

/** Added to a card, after the styles of actions, tables and sortable headers. */
export const batchStyles = css`
  :host { --_corner: calc(var(--_radius) * 0.55); }
  :host([data-stale]) h3 { color: var(--_muted); }
  agent-chat-wide { display: grid; grid-template-columns: minmax(0, 1fr); gap: 6px; }
  /* A live region has to be there before its words are. */
  .status:empty { position: absolute; }
  .message { font-size: 0.9em; font-weight: 550; }
  .button.blocked { background: var(--_muted); color: var(--_background); }

  .earlier { padding: 8px 10px; font-size: 0.93em; background: var(--_background); border: 1px solid var(--_line); border-radius: var(--_corner); }
  .earlier > p { display: flex; gap: 6px; font-weight: 550; }
  .earlier svg { width: 14px; height: 1.55em; color: var(--_accent-text); }
  .earlier ul { margin: 2px 0 0; padding-inline-start: 20px; color: var(--_muted); }
  .earlier li { border: 0; }
  .earlier summary { display: block; width: fit-content; min-height: 24px; margin-inline-start: 20px; font-weight: 550; color: var(--_accent-text); cursor: pointer; }
  .earlier details ul { max-height: 12em; overflow: auto; }

  .field {
    min-width: 0; max-width: 100%; min-height: 28px; padding: 2px 8px; font: inherit; color: var(--_text); background: var(--_background);
    border: 1px solid color-mix(in srgb, var(--_text) 45%, var(--_background)); border-radius: min(6px, var(--_radius));
    outline-offset: -1px; scroll-margin-block: 50px 220px;
  }
  .field::placeholder { color: var(--_muted); }
  .field.number { width: 6em; text-align: right; }
  .field.text { flex: 1 1 9em; width: 100%; min-width: 6em; }
  @supports (field-sizing: content) { .field.number { field-sizing: content; width: auto; min-width: 5.5em; } }
  textarea.field { flex: 1 1 100%; min-width: min(14em, 40vw); max-height: 16em; field-sizing: content; resize: vertical; }
  .field.json { font-family: ui-monospace, monospace; }
  .field.corrected { font-weight: 600; border-color: var(--_accent-text); }
  .field[aria-invalid] { border-color: var(--_danger); outline-color: var(--_danger); }
  .field:disabled { color: var(--_muted); background: none; border-color: var(--_line); opacity: 1; }

  .value { position: relative; display: flex; flex-wrap: wrap; align-items: baseline; gap: 2px 6px; min-width: 0; }
  :where(.value > *) { min-width: 0; }
  .value > .muted { flex-basis: 100%; }
  .value bdi { white-space: pre-wrap; }
  .value b, .to { font-weight: 600; }
  b ~ .argument, .label, dt { color: var(--_muted); }
  .arrow svg { width: 12px; height: 12px; vertical-align: -1px; color: var(--_muted); rotate: 90deg; }
  .arrow svg:dir(rtl) { rotate: -90deg; }
  .problem, .mark { display: flex; gap: 5px; font-size: 0.93em; }
  /* A message wraps under its field, and never widens the column. */
  .problem { width: 0; min-width: max(100%, 9em); color: var(--_danger); }
  :is(.problem, .mark) svg { width: 13px; height: 1.55em; }
  .mark { align-items: center; color: var(--_muted); }
  .mark button { min-height: 24px; padding-inline: 4px; font-weight: 550; color: var(--_accent-text); }
  .mark button:hover { text-decoration: underline; }

  .single { display: grid; grid-template-columns: minmax(0, 1fr); gap: 6px; padding: 10px 12px; }
  dl { display: grid; grid-template-columns: fit-content(45%) minmax(0, 1fr); align-items: baseline; gap: 6px 14px; margin: 0; }
  dl:not(:has(dt)) { display: none; }
  dd { margin: 0; }
  [data-owners] { min-width: 0; }

  .toolbar { display: flex; align-items: center; justify-content: end; gap: 6px; }
  .toolbar .field { flex: 1; max-width: 28em; min-height: 30px; margin-inline-end: auto; font-size: 0.95em; border-radius: var(--_corner); }
  .toolbar .more { flex: none; min-height: 30px; padding-inline: 2px 0; font-size: 0.9em; }
  .toolbar .field { text-overflow: ellipsis; }
  /* With no search field, the one button shares the line of the card's label. */
  .toolbar:not(:has(.field)) { position: absolute; top: 10px; inset-inline-end: 10px; }
  section:has(.toolbar):not(:has(.toolbar .field)) > header { padding-inline-end: 32px; }

  .table { container-type: inline-size; position: relative; font-size: 0.95em; background: var(--_background); }
  .table:focus { outline: 0; }
  .rows:has(.pager) .table { border-bottom: 0; border-end-start-radius: 0; border-end-end-radius: 0; }
  td, tbody th { vertical-align: baseline; }
  thead :is(th, td) { vertical-align: middle; white-space: nowrap; background: var(--_surface); border: 0; }
  tbody th { min-width: 11em; font-weight: 400; color: inherit; background: none; border-top: 1px solid var(--_line); overflow-wrap: anywhere; }
  td bdi { overflow-wrap: break-word; }
  .tick { width: 36px; padding: 0; vertical-align: top; }
  .tick label { display: grid; place-items: center; width: 36px; height: 32px; cursor: pointer; }
  .tick input { width: 16px; height: 16px; margin: 0; accent-color: var(--_accent); cursor: inherit; scroll-margin-block: 50px 220px; }
  .position { width: 1px; font-size: 0.88em; color: var(--_muted); text-align: end; }
  th.notes { position: relative; width: 12em; }
  .entry { display: flex; align-items: baseline; gap: 6px; }
  .entry > .value { flex: 1; }
  .label { display: none; flex: none; max-width: max(45%, 7em); overflow-wrap: anywhere; }
  .extras .label { display: block; }
  .final { font-size: 0.9em; color: var(--_warning); }
  tr.corrected { background: color-mix(in srgb, var(--_accent) 5%, var(--_background)); }
  tr.unticked { color: var(--_muted); }
  tr.unticked :is(.tool, .summary) { text-decoration: line-through; }

  /* In a narrow place each row is a small card, and the headings are a row of buttons that sort. */
  @container (width < 560px) {
    table, thead, tbody { display: block; }
    tr { position: relative; display: flex; flex-wrap: wrap; align-items: baseline; gap: 1px 12px; padding: 5px 10px; }
    .ticks tr { padding-inline-start: 36px; }
    tbody tr { border-top: 1px solid var(--_line); }
    tbody :is(th, td) { min-width: 0; max-width: 100%; padding: 0; border: 0; }
    td bdi { overflow-wrap: anywhere; }
    thead tr { gap: 0 10px; padding-block: 0; font-size: 0.92em; background: var(--_surface); }
    thead .sortable { max-width: 100%; white-space: normal; }
    thead .sortable > button { min-height: 30px; padding: 0; }
    thead :is(.position, .extras, .notes), .blank { position: absolute; width: 1px; height: 1px; padding: 0; overflow: hidden; clip-path: inset(50%); }
    .tick { position: absolute; top: 0; inset-inline-start: 0; }
    tbody .position { position: absolute; top: 7px; inset-inline-end: 10px; width: auto; }
    tbody th { flex: 1 0 100%; padding-inline-end: 2.4em; }
    td:not(.main, .position, .tick, .notes) { font-size: 0.9em; }
    .main:has(.problem, .text, textarea), td.extras, td.notes { flex: 1 0 100%; }
    .label { display: block; }
    td:not(.main, .extras) .label { max-width: 12em; }
  }

  footer { display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px; }
  footer > .choices { margin: 0; }
  footer:not(:has(.pager)) { padding-top: 8px; }
  /* The choices stay in view for as long as any of an unfolded table is. */
  .unfolded > footer { position: sticky; bottom: 0; margin-bottom: -10px; padding-bottom: 10px; background: var(--_card); }
  @media (max-height: 440px) { .unfolded > footer { position: static; } }
  .pager {
    display: flex; flex-wrap: wrap; justify-content: center; font-size: 0.95em; background: var(--_background);
    border: 1px solid var(--_line); border-radius: 0 0 var(--_corner) var(--_corner);
  }
  .more {
    flex: 1 0 auto; display: flex; align-items: center; justify-content: center; gap: 2px; min-height: 32px; padding-inline: 8px;
    font-weight: 550; color: var(--_accent-text); outline-offset: -2px;
  }
  .more[aria-expanded='true'] svg { rotate: 180deg; }
  .pages { display: flex; align-items: center; gap: 2px; min-height: 34px; padding-inline: 4px; font-size: 0.93em; font-variant-numeric: tabular-nums; }
  .turn { color: var(--_text); }
  .turn[aria-disabled] { opacity: 0.35; background: none; cursor: default; }
  .previous svg, .next svg:dir(rtl) { rotate: 90deg; }
  .next svg, .previous svg:dir(rtl) { rotate: -90deg; }
  .filters { display: flex; flex-wrap: wrap; gap: 6px; }
  .filters button {
    min-height: 26px; padding: 0 10px; font-size: 0.88em; font-weight: 550; background: var(--_background);
    border: 1px solid var(--_line); border-radius: var(--_radius);
  }
  .filters .cautioned { color: var(--_warning); }
  .filters .invalid { color: var(--_danger); border-color: currentColor; }
  .filters [aria-pressed='true'] { border-color: currentColor; box-shadow: inset 0 0 0 1px; }
  .filters [aria-pressed='true']:not(.invalid, .cautioned) { color: var(--_accent-text); }

  [open] > .rows { flex: 0 1 auto; display: flex; flex-direction: column; min-height: 16em; }
  [open] .table { overflow: auto; min-height: 6em; }
  [open] :is(.field, .tick input) { scroll-margin-block: 50px 8px; }
  [open] footer { display: flex; flex-wrap: wrap; align-items: center; gap: 8px 16px; }
  [open] footer > :not(.choices, .others) { flex-basis: 100%; }
  [open] .others { margin: 0; }
  [open] thead { position: sticky; top: 0; z-index: 1; }

  @media (pointer: coarse) {
    .field, .toolbar .field { min-height: 36px; font-size: max(16px, 1em); }
    .filters button, .mark button, .more, thead .sortable > button { min-height: 36px; }
  }
`;
