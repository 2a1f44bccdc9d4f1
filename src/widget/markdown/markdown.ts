import { html, nothing, type PropertyValues } from 'lit';
import { property } from 'lit/decorators.js';
import type { Figure } from '../../sdk/index.js';
import { baseStyles } from '../controls/base.styles.js';
import { tableStyles } from '../controls/content.styles.js';
import { WidgetElement } from '../controls/widget-element.js';
import { defineElements } from '../element/define-elements.js';
import { addStyles } from '../lazy.js';
import { wordUnverified } from '../transcript/figures.js';
import { extras } from '../transcript/lazy-parts.js';
import { loadEntities } from './entities.js';
import type { Images } from './images.js';
import { markdownStyles } from './markdown.styles.js';
import { type Block, MarkdownText } from './markdown-text.js';
import { renderBlocks } from './render-blocks.js';
import type { View } from './render-inline.js';

export { spokenText } from './spoken-text.js';

const shortestPauseMs = 50;
const longestPauseMs = 1000;
/** The most of the main thread's time that painting a stream should take. */
const busyShare = 1 / 8;

/** Shows a model's text as Markdown. */
export class MarkdownElement extends WidgetElement {
  static override styles = [baseStyles, tableStyles, markdownStyles];

  @property({ attribute: false }) text = '';
  /** While set, painting is paced and half-written syntax at the end of `text` is held back. */
  @property({ attribute: false }) streaming = false;
  /** Figures of `text` to mark. */
  @property({ attribute: false }) unverifiedFigures?: readonly Figure[];

  #hasImage = false;
  #images?: Images;
  #source?: MarkdownText;
  #blocks?: Block[];
  #lacksMarks = false;
  #nextPaint = 0;

  protected override async scheduleUpdate() {
    while (this.streaming && performance.now() < this.#nextPaint) {
      const pause = Math.min(this.#nextPaint - performance.now(), shortestPauseMs);
      await new Promise((resolve) => setTimeout(resolve, Math.ceil(pause)));
    }
    const start = performance.now();
    super.scheduleUpdate();
    if (this.streaming) this.#pace(start);
  }

  /** Delays the next paint in proportion to this one's cost, counting the browser's layout and paint as well as script. */
  #pace(start: number) {
    const scriptMs = performance.now() - start;
    const pauseFor = (workMs: number) => {
      const pause = Math.min(Math.max(shortestPauseMs, workMs / busyShare), longestPauseMs);
      this.#nextPaint = Math.max(this.#nextPaint, start + pause);
    };
    pauseFor(scriptMs);
    requestAnimationFrame(() => {
      const frameStart = performance.now();
      setTimeout(() => pauseFor(scriptMs + performance.now() - frameStart));
    });
  }

  protected override willUpdate(changed: PropertyValues<this>) {
    super.willUpdate(changed);
    if (this.#lacksMarks && extras.use(this)) this.#blocks = undefined;
    if (!this.#blocks || changed.has('text') || changed.has('streaming') || changed.has('unverifiedFigures'))
      this.#lex();
  }

  #lex() {
    this.#source ??= new MarkdownText();
    const source = this.#source;
    this.#blocks = source.blocks(this.text, this.streaming);
    const figures = this.unverifiedFigures ?? [];
    const marker = figures.length ? extras.use(this) : undefined;
    this.#lacksMarks = figures.length > 0 && !marker;
    if (marker) {
      addStyles(this, marker.markStyles);
      this.#blocks = marker.markFigures(this.text, figures, MarkdownText);
    }
    if (!source.needsEntities) return;
    loadEntities().then((loaded) => {
      if (!loaded || source !== this.#source) return;
      this.#source = undefined;
      this.#blocks = undefined;
      this.requestUpdate();
    });
  }

  #view(): View {
    const renderImage = (address: string, description: string) => {
      this.#hasImage = true;
      return this.lazily(
        extras,
        ({ Images }) => {
          this.#images ??= new Images(this);
          return this.#images.render(address, description);
        },
        () => description,
      );
    };
    // A finished block is not rendered again, so its images cannot keep asking for their code.
    const imageCode = this.#hasImage && (extras.use(this) ?? extras.failed);
    const inputs = [this.setup, this.#images?.version ?? 0, imageCode];
    return { strings: this.strings, renderImage, inputs };
  }

  protected override render() {
    const figures = this.unverifiedFigures ?? [];
    // The line names the figures, so it serves where one cannot be marked: in an address.
    return html`<div class="blocks">${renderBlocks(this.#blocks ?? [], this.#view())}</div>${figures.length ? html`<p class="legend muted">${wordUnverified(figures, this.strings)}</p>` : nothing}`;
  }
}

defineElements({ 'agent-chat-markdown': MarkdownElement });

// A browser compiles each of the lexer's patterns on first use. Doing that now, while a reply or a saved conversation
// is still awaited, takes it off the first paint.
new MarkdownText().blocks('# a\n\n**b** *c* `d` [e](/f)\n\n- g\n\n| h |\n|---|\n| i |');
