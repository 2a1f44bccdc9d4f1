import { css } from 'lit';

export const chartStyles = css`
  figcaption { display: flex; align-items: center; justify-content: space-between; gap: 8px; }
  figcaption .button { margin-block: -6px; margin-inline-end: -8px; font-size: 0.88em; }
  .plot { position: relative; height: 210px; min-width: 0; direction: ltr; }
  .legend { display: flex; flex-wrap: wrap; gap: 2px 14px; margin: 0; padding: 0; list-style: none; }
  .legend li { display: flex; align-items: baseline; gap: 6px; min-width: 0; color: var(--_muted); }
  .shares { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(12em, 100%), 1fr)); column-gap: 24px; }
  .legend b { margin-inline-start: auto; color: var(--_text); font-weight: 550; white-space: nowrap; }
  .swatch { flex: none; width: 10px; height: 10px; border-radius: min(3px, var(--_radius)); background: currentColor; forced-color-adjust: none; }
  /* A canvas cannot read variables. These hold the resolved colours, and their transition tells of a change. */
  .probe { position: absolute; visibility: hidden; }
  .probe i { transition: color 1ms !important; }
  .probe .hue { forced-color-adjust: none; }
  .text { color: var(--_text); }
  .label { color: var(--_muted); }
  .grid { color: var(--_line); }
  .ground { color: var(--_background); }
  @media (forced-colors: active) { .ground { color: Canvas; } }
  .hue-0 { color: var(--_accent-text); }
  .hue-1 { color: light-dark(#c2700a, #f2b04d); }
  .hue-2 { color: light-dark(#0b8a80, #45cdbf); }
  .hue-3 { color: light-dark(#cf3d80, #f58bbb); }
  .hue-4 { color: light-dark(#64748b, #a3b0c4); }
  .hue-5 { color: light-dark(#5c8a12, #a8d65c); }
  .hue-6 { color: light-dark(#1f8ad1, #6cc0f7); }
  .hue-7 { color: light-dark(#c43d2b, #f7836f); }
  .hue-8 { color: light-dark(#9b45c9, #d59bf5); }
  .hue-9 { color: light-dark(#7a5a3a, #c4a484); }
  .hue-10 { color: light-dark(#1e3a5f, #dfe8f5); }
  .hue-11 { color: light-dark(#166534, #3aa76d); }
`;
