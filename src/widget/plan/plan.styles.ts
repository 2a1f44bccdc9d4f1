import { css } from 'lit';

export const planStyles = css`
  .head {
    --_tone: var(--_muted);
    position: relative; display: grid; grid-template-columns: auto minmax(0, 1fr) auto auto; align-items: start;
    gap: 5px 10px; width: 100%; padding: 8px; padding-inline-start: 12px;
    text-align: start; line-height: 20px; border-radius: calc(var(--_radius) * 0.5); outline-offset: -2px;
  }
  .head:hover { background: var(--_surface); }
  .head.busy { --_tone: var(--_accent-text); }
  .head.good { --_tone: var(--_success); }
  .head.doubtful { --_tone: var(--_warning); }
  .head.bad { --_tone: var(--_danger); }
  .head > svg { margin-top: 2px; color: var(--_tone); }
  .head > .icon-chevron { grid-area: 1 / -2; color: var(--_muted); transition: rotate 0.15s; }
  .goal { font-weight: 600; }
  .meter { display: flex; align-items: center; gap: 10px; }
  .count { font-size: 0.88em; color: var(--_muted); white-space: nowrap; font-variant-numeric: tabular-nums; }
  [aria-expanded='true'] { grid-template-columns: auto minmax(0, 1fr) auto; }
  [aria-expanded='true'] > .icon-chevron { rotate: 180deg; }
  [aria-expanded='true'] .meter { grid-area: 2 / 2 / auto / -1; padding-inline-end: 4px; }
  [aria-expanded='false'] .goal { overflow: hidden; white-space: nowrap; text-overflow: ellipsis; font-weight: 500; }
  [aria-expanded='false'] .track { display: none; }
  .track { flex: 1; display: flex; gap: 3px; }
  .track span { flex: 1; height: 4px; border-radius: min(2px, var(--_radius)); background: var(--_line); transition: background 0.3s; }
  .track .succeeded { background: var(--_success); }
  .track .running { background: var(--_accent); }
  .track .failed { background: var(--_danger); }
  .track .waiting, .track .unknown { background: var(--_warning); }
  .note { padding: 0 12px 8px; padding-inline-start: 38px; }
  agent-chat-script { padding: 0 8px 4px; padding-inline-start: 12px; }
  agent-chat-script[inert] { visibility: hidden; }
  .revision {
    display: flex; align-items: center; gap: 10px; padding: 6px 12px 2px;
    font-size: 0.88em; font-weight: 600; color: var(--_muted);
  }
  .revision svg { padding: 1px; }
  .revision::after { content: ''; flex: 1; border-top: 1px solid var(--_line); }
  @media (forced-colors: active) {
    .track span { border: 1px solid CanvasText; }
    .track .succeeded { forced-color-adjust: none; background: CanvasText; }
  }
`;
