import { css } from 'lit';

export const markdownStyles = css`
  .blocks > :where(:not(.group)), .group > *, blockquote > *, li > * { margin-block: 0 0.7em; }
  .blocks > :last-child, .group:last-child > :last-child, blockquote > :last-child { margin-bottom: 0; }
  .heading { font-size: 1em; font-weight: 650; line-height: 1.3; margin-bottom: 0.4em; text-wrap: balance; }
  .depth-1 { font-size: 1.28em; }
  .depth-2 { font-size: 1.14em; }
  .depth-3 { font-size: 1.05em; }
  :is(.blocks, .group) > * + .heading { margin-top: 1.1em; }
  .group { contain: content; overflow-clip-margin: 16px; }
  /* No margin collapses across a group's edge. */
  .group > :is(.heading, hr):first-child { margin-top: 0.4em; }
  strong { font-weight: 620; }
  del { color: var(--_muted); }
  a { color: var(--_accent-text); text-underline-offset: 2px; }
  hr { border: 0; border-top: 1px solid var(--_line); }
  :is(.blocks, .group) > hr { margin-block: 1em; }
  blockquote {
    margin-inline: 0; padding-inline-start: 12px; color: var(--_muted);
    border-inline-start: 3px solid var(--_line);
  }
  .verbatim { white-space: pre-wrap; font-variant-ligatures: none; font-kerning: none; }
  .lines { display: block; }
  [dir='rtl'] .lines { unicode-bidi: normal; }
  .plain > .lines + .lines, .lines:nth-child(n + 30) { content-visibility: auto; contain-intrinsic-block-size: auto 100em; }

  ul, ol { padding-inline-start: 1.6em; }
  ol.long { padding-inline-start: 2.8em; }
  li { margin: 0.2em 0; }
  :dir(ltr) > li:dir(rtl), :dir(rtl) > li:dir(ltr) { margin-inline: 1.6em -1.6em; }
  .inside { list-style-position: inside; }
  li > :is(ul, ol) { margin-block: 0.2em; }
  li > p { margin-bottom: 0.45em; }
  li > :is(.code, .table, blockquote) { margin-top: 0.4em; }
  li::marker { color: var(--_muted); }
  .task { position: relative; }
  ul > .task { list-style: none; }
  ol > .task { padding-inline-start: 1.6em; }
  .box {
    position: absolute; inset-inline-start: 0; top: 0.25em; display: grid; place-items: center;
    width: 1.05em; height: 1.05em; border: 1.5px solid var(--_muted); border-radius: min(4px, var(--_radius));
  }
  ul > .task > .box { inset-inline-start: -1.55em; }
  .box.done { color: var(--_on-accent); background: var(--_accent); border-color: var(--_accent); }
  .box svg { width: 0.8em; height: 0.8em; stroke-width: 3.5; }

  code { font: 0.9em/1.55 ui-monospace, Menlo, Consolas, monospace; }
  :not(pre) > code {
    padding: 0.1em 0.35em; background: var(--_surface); border-radius: min(5px, var(--_radius)); unicode-bidi: plaintext;
    -webkit-box-decoration-break: clone; box-decoration-break: clone;
  }
  .code { background: var(--_surface); border: 1px solid var(--_line); border-radius: calc(var(--_radius) * 0.55); }
  .bar {
    display: flex; align-items: center; justify-content: space-between; gap: 8px; padding: 2px 4px 2px 12px;
    color: var(--_muted); border-bottom: 1px solid var(--_line); user-select: none;
  }
  .bar > span { min-width: 0; font-size: 0.82em; }
  pre { margin: 0; padding: 10px 12px; overflow-x: auto; font: inherit; tab-size: 4; border-radius: inherit; }
  pre > code { display: block; width: max-content; font-size: 0.86em; }

  table { font-size: 0.93em; }
  thead td { background: var(--_surface); border: 0; }
  .short { white-space: nowrap; }
  td:not(.short) { min-width: 10em; }

  .legend { display: flex; gap: 6px; margin-top: 8px; }
  mark::after, .legend::before { content: '?' / ''; font-weight: 700; color: var(--_warning); }
`;
