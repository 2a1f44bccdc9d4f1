import { css } from 'lit';

export const supportStyles = css`
  h2 { min-width: 0; max-height: 3lh; overflow: hidden; }
  /* It takes the focus only to tell a screen reader where it is, and a ring would make it look like a field. */
  h2:focus-visible { outline: none; }
  .opened h2 { flex: 1 1 200px; }
  .filters { display: grid; grid-template-columns: minmax(0, 2fr) minmax(0, 1fr) minmax(0, 1fr) auto; align-items: end; gap: 10px 12px; padding: 0 16px 14px; border-bottom: 1px solid var(--_line); }
  .filters > div { display: grid; gap: 2px; }
  input[type='search'] {
    width: 100%; min-height: 32px; padding: 0 11px; font: inherit; color: inherit;
    background: var(--_background); border: 1px solid var(--_line); border-radius: 8px;
  }
  ::placeholder { color: var(--_muted); }
  ul { margin: 0; padding: 0; list-style: none; }
  li + li:has(> .entry), ul + .paging { border-top: 1px solid var(--_line); }
  .entry {
    display: grid; grid-template-columns: minmax(0, 1fr) auto; align-items: center; gap: 2px 16px;
    width: 100%; padding: 10px 16px; text-align: left; border: 0; border-radius: 0;
  }
  .subject, .who { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
  .who, .when { font-size: 12px; }
  .marks { display: flex; gap: 6px; }
  .marks, .when { justify-self: end; }
  .paging { display: flex; align-items: center; gap: 8px; min-height: 52px; padding: 10px 16px; }
  .paging p { margin-right: auto; }
  [aria-disabled='true'], [aria-disabled='true']:hover { opacity: 0.5; cursor: default; background: none; }
  .empty { padding-block: 72px; }
  .empty button { display: block; margin: 14px auto 0; color: var(--_text); }
  .source { padding: 10px 16px; font-size: 12px; border-top: 1px solid var(--_line); }
  .unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); white-space: nowrap; }
  @container (width < 560px) {
    .toolbar h2 { width: auto; }
    .opened h2 { order: -1; flex-basis: 100%; }
    .filters { grid-template-columns: minmax(0, 1fr) minmax(0, 1fr); }
    .filters .user, .filters .option { grid-column: 1 / -1; }
    .entry { grid-template-columns: minmax(0, 1fr); gap: 4px; }
    .marks, .when { justify-self: start; }
  }
  /* A phone zooms in on a field with smaller text. */
  @media (pointer: coarse) { input[type='search'] { min-height: 42px; font-size: 16px; } }
`;
