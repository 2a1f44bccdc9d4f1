import { css, html, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import { guard } from 'lit/directives/guard.js';
import type { Figure } from '../../sdk/index.js';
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
  mark {
    position: relative; padding: 0 2px; color: inherit; border-radius: 3px;
    background: color-mix(in srgb, var(--_warning) 14%, transparent);
    text-decoration: underline dotted var(--_warning) 2px; text-underline-offset: 3px;
  }
  mark .unseen { user-select: none; }
  mark::after, .legend::before { content: '?' / ''; font-weight: 700; color: var(--_warning); }
  mark::after { position: relative; top: -0.45em; margin-inline-start: 1px; font-size: 0.75em; }
  .legend { display: flex; gap: 6px; margin-top: 8px; }
`;

/** Shows a model's text as Markdown, or as plain text if the lexer cannot be fetched. */
export class MarkdownElement extends WidgetElement {
  static override styles = [baseStyles, tableStyles, styles];

  @property({ attribute: false }) text = '';
  /** While set, only the end of `text` is lexed and rendered again. */
  @property({ attribute: false }) streaming = false;
  /** Figures of `text` to mark. */
  @property({ attribute: false }) unsupported?: readonly Figure[];

  #growing?: GrowingText;

  protected override scheduleUpdate() {
    return lexer ? super.scheduleUpdate() : loadLexer().then(() => super.scheduleUpdate());
  }

  protected override render() {
    const figures = this.unsupported ?? [];
    // The line names the figures, so it serves where one cannot be marked: in an address, or with no lexer.
    return html`${this.#renderText(figures)}${figures.length ? html`<p class="legend muted">${this.strings.unsupported(figures)}</p>` : nothing}`;
  }

  #renderText(figures: readonly Figure[]) {
    const { text, strings } = this;
    if (!lexer) return html`<p class="verbatim" dir="auto">${text}</p>`;
    this.#growing = this.streaming ? (this.#growing ?? new lexer.GrowingText()) : undefined;
    const blocks =
      this.#growing?.blocks(text) ??
      (figures.length ? lexer.markFigures(text, figures, lexer.lex) : lexer.lex(text));
    return html`<div class="blocks">${blocks.map((block) => guard([block], () => renderTokens([block], strings)))}</div>`;
  }
}
