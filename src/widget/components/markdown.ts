import { css, html } from 'lit';
import { property } from 'lit/decorators.js';
import { guard } from 'lit/directives/guard.js';
import { lexer, loadLexer } from '../markdown/load-lexer.js';
import type { GrowingText } from '../markdown/markdown-lexer.js';
import { renderTokens } from '../markdown/render-tokens.js';
import { baseStyles, tableStyles } from './base.styles.js';
import { WidgetElement } from './widget-element.js';

const styles = css`
  .blocks > *, blockquote > *, li > p { margin: 0 0 0.7em; }
  .blocks > :last-child, blockquote > :last-child { margin-bottom: 0; }
  h3, h4 { font-size: 1em; font-weight: 650; line-height: 1.3; }
  h3 { font-size: 1.12em; }
  .blocks > * + :is(h3, h4) { margin: 1.1em 0 0.4em; }
  strong { font-weight: 620; }
  ul, ol { padding-inline-start: 1.5em; }
  li { margin: 0.2em 0; }
  li::marker { color: var(--_muted); }
  a { color: var(--_accent); text-underline-offset: 2px; }
  code { font: 0.9em/1.55 ui-monospace, Menlo, Consolas, monospace; }
  :not(pre) > code { padding: 0.1em 0.35em; background: var(--_surface); border-radius: 5px; }
  pre {
    padding: 10px 12px; overflow-x: auto; direction: ltr; background: var(--_surface);
    border: 1px solid var(--_line); border-radius: calc(var(--_radius) * 0.55);
  }
  blockquote { padding-inline-start: 12px; border-inline-start: 3px solid var(--_line); color: var(--_muted); }
  hr { border: 0; border-top: 1px solid var(--_line); }
  table { font-size: 0.93em; }
  .short { white-space: nowrap; }
  td:not(.short) { min-width: 10em; }
  ul > .task { list-style: none; margin-inline-start: -1.2em; }
  .verbatim { white-space: pre-wrap; }
`;

/** Shows a model's text as Markdown, or as plain text if the lexer cannot be fetched. */
export class MarkdownElement extends WidgetElement {
  static override styles = [baseStyles, tableStyles, styles];

  @property({ attribute: false }) text = '';
  /** While set, only the end of `text` is lexed and rendered again. */
  @property({ attribute: false }) streaming = false;

  #growing?: GrowingText;

  protected override scheduleUpdate() {
    return lexer ? super.scheduleUpdate() : loadLexer().then(() => super.scheduleUpdate());
  }

  protected override render() {
    if (!lexer) return html`<p class="verbatim" dir="auto">${this.text}</p>`;
    this.#growing = this.streaming ? (this.#growing ?? new lexer.GrowingText()) : undefined;
    const blocks = this.#growing?.blocks(this.text) ?? lexer.lex(this.text);
    return html`<div class="blocks">${blocks.map((block) => guard([block], () => renderTokens([block], this.strings)))}</div>`;
  }
}
