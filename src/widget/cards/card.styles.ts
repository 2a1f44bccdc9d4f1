import { css } from 'lit';

export const cardStyles = css`
  section {
    --_tone: var(--_accent-text); --_card: color-mix(in srgb, var(--_tone) 4%, var(--_background));
    position: relative; display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px; padding: 14px 16px 16px;
    background: var(--_card);
    border: 1px solid color-mix(in srgb, var(--_tone) 45%, var(--_background));
    border-radius: calc(var(--_radius) * 0.75);
  }
  .unknown-outcome { --_tone: var(--_warning); }
  .outside-approval { --_tone: var(--_muted); border-style: dashed; }
  header { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 0 12px; font-size: 0.88em; }
  #kind { display: flex; align-items: center; gap: 6px; font-weight: 600; color: var(--_tone); }
  [role='timer'] { color: var(--_muted); font-variant-numeric: tabular-nums; }
  h3 { font-size: 1.07em; font-weight: 620; line-height: 1.3; white-space: pre-line; }
  .sheet {
    font-size: 0.95em; background: var(--_background);
    border: 1px solid var(--_line); border-radius: calc(var(--_radius) * 0.55);
  }
  agent-chat-value.sheet { padding: 10px 12px; }
  ol { margin: 0; padding: 0; list-style: none; }
  li { position: relative; }
  li + li { border-top: 1px solid var(--_line); }
  .batch li { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 0 8px; padding: 7px 12px 7px 8px; }
  .batch li::before {
    content: attr(data-number); grid-row: span 4; min-width: 1.9em; text-align: end;
    font-size: 0.88em; line-height: 1.76; color: var(--_muted); font-variant-numeric: tabular-nums;
  }
  .batch li > * { grid-column: 2; }
  .batch agent-chat-value { font-size: 0.9em; }
  .stopped { display: list-item; margin-inline-start: 18px; color: var(--_text); }
  .tool { font-weight: 620; }
  .origin { overflow-wrap: anywhere; }
  footer { display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px; }
  footer > p:first-child { margin-top: 8px; }
  :is(.open, .folded) > .batch { border-bottom: 0; border-end-start-radius: 0; border-end-end-radius: 0; }
  /* The choices stay in view for as long as any of an opened list is. */
  .open > footer { position: sticky; bottom: 0; margin-bottom: -10px; padding-bottom: 10px; background: var(--_card); }
  @media (max-height: 440px) { .open > footer { position: static; } }
  .open li:nth-child(n + 30) { content-visibility: auto; contain-intrinsic-block-size: auto 3em; }
  .more {
    display: flex; align-items: center; justify-content: center; gap: 2px; width: 100%; min-height: 36px;
    font-size: 0.95em; font-weight: 550; color: var(--_accent-text); background: var(--_background); outline-offset: -2px;
    border: 1px solid var(--_line); border-radius: 0 0 calc(var(--_radius) * 0.55) calc(var(--_radius) * 0.55);
  }
  .more[aria-expanded='true'] svg { rotate: 180deg; }
  .choices { display: flex; flex-wrap: wrap; gap: 8px; margin-top: 4px; }
  .choices .button { max-width: 100%; padding-block: 5px; line-height: 1.3; text-align: start; }
  .button[aria-disabled='true'] { opacity: 0.5; cursor: default; }
  .others { display: flex; flex-wrap: wrap; gap: 0 16px; margin-bottom: -6px; }
  .others button { min-height: 28px; font-size: 0.9em; font-weight: 550; color: var(--_accent-text); text-align: start; }
  .others button:hover { text-decoration: underline; }
  .reason { display: grid; gap: 4px; margin-top: 2px; font-size: 0.93em; font-weight: 550; }
  textarea {
    width: 100%; padding: 8px 10px; font: inherit; font-size: 1.07em; font-weight: 400; resize: none;
    color: inherit; background: var(--_background);
    border: 1px solid color-mix(in srgb, var(--_text) 22%, var(--_background));
    border-radius: calc(var(--_radius) * 0.55);
  }
  textarea:focus-visible { outline-offset: -1px; }
  @media (pointer: coarse) {
    textarea { font-size: max(16px, 1em); }
    .others button { min-height: 42px; }
  }
`;
