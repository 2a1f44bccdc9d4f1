import { html, nothing, type PropertyValues } from 'lit';
import { property } from 'lit/decorators.js';
import type { Figure } from '../../sdk/index.js';
import { extras } from '../lazy-parts.js';
import { Images } from '../markdown/images.js';
import { lexer, loadLexer } from '../markdown/load-lexer.js';
import type { Block, MarkdownText } from '../markdown/markdown-text.js';
import { renderBlocks } from '../markdown/render-blocks.js';
import type { View } from '../markdown/render-inline.js';
import { baseStyles, tableStyles } from './base.styles.js';
import { markdownStyles } from './markdown.styles.js';
import { WidgetElement } from './widget-element.js';

const shortestPauseMs = 50;
const longestPauseMs = 1000;

/** Shows a model's text as Markdown, or as plain text if the lexer cannot be fetched. */
export class MarkdownElement extends WidgetElement {
  static override styles = [baseStyles, tableStyles, markdownStyles];

  @property({ attribute: false }) text = '';
  /** While set, painting is paced and half-written syntax at the end of `text` is held back. */
  @property({ attribute: false }) streaming = false;
  /** Figures of `text` to mark. */
  @property({ attribute: false }) unsupported?: readonly Figure[];

  readonly #images = new Images(this);
  #source?: MarkdownText;
  #blocks?: Block[];
  #view?: View & { version: number };
  #lacksMarks = false;
  #nextPaint = 0;

  protected override async scheduleUpdate() {
    if (!lexer) await loadLexer();
    const pause = this.streaming ? this.#nextPaint - performance.now() : 0;
    if (pause > 0) await new Promise((resolve) => setTimeout(resolve, pause));
    const start = performance.now();
    super.scheduleUpdate();
    // After a slow paint the page gets three times as long to itself.
    const end = performance.now();
    this.#nextPaint = end + Math.min(Math.max(shortestPauseMs, (end - start) * 3), longestPauseMs);
  }

  protected override willUpdate(changed: PropertyValues<this>) {
    super.willUpdate(changed);
    if (this.#lacksMarks && extras.use(this)) this.#blocks = undefined;
    if (!this.#blocks || changed.has('text') || changed.has('streaming') || changed.has('unsupported'))
      this.#lex();
    const images = this.#images;
    if (!this.#view || (changed as PropertyValues).has('setup') || this.#view.version !== images.version) {
      images.origins = this.setup.imageOrigins;
      this.#view = { strings: this.strings, images, version: images.version };
    }
  }

  #lex() {
    if (!lexer) return;
    this.#source ??= new lexer.MarkdownText();
    const source = this.#source;
    this.#blocks = source.blocks(this.text, this.streaming);
    const figures = this.unsupported ?? [];
    const marker = figures.length ? extras.use(this) : undefined;
    this.#lacksMarks = figures.length > 0 && !marker;
    if (marker) this.#blocks = marker.markFigures(this.text, figures, lexer.MarkdownText);
    if (!source.needsEntities) return;
    lexer.loadEntities().then((loaded) => {
      if (!loaded || source !== this.#source) return;
      this.#source = undefined;
      this.#blocks = undefined;
      this.requestUpdate();
    });
  }

  protected override render() {
    const figures = this.unsupported ?? [];
    const text =
      this.#blocks && this.#view
        ? html`<div class="blocks">${renderBlocks(this.#blocks, this.#view)}</div>`
        : html`<p class="verbatim" dir="auto">${this.text}</p>`;
    // The line names the figures, so it serves where one cannot be marked: in an address, or with no lexer.
    return html`${text}${figures.length ? html`<p class="legend muted">${this.strings.unsupported(figures)}</p>` : nothing}`;
  }
}
