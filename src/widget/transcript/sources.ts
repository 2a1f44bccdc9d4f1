import { css, html, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import type { Source } from '../../sdk/index.js';
import { baseStyles } from '../controls/base.styles.js';
import { directionOf } from '../controls/direction.js';
import { icon } from '../controls/icon.js';
import { showHidden } from '../controls/show-hidden.js';
import { WidgetElement } from '../controls/widget-element.js';
import { allStrings } from '../locales/all-english.js';
import { link, safeUrl } from '../markdown/safe-url.js';

const few = 3;

const styles = css`
  :host { font-size: 0.9em; }
  #label { margin-bottom: 4px; font-weight: 550; color: var(--_muted); }
  ul {
    margin: 0; padding: 0; list-style: none;
    border: 1px solid var(--_line); border-radius: calc(var(--_radius) * 0.55);
  }
  li { display: grid; grid-template-columns: minmax(0, 1fr) auto; align-items: start; }
  li + li { border-top: 1px solid var(--_line); }
  .title { padding: 7px 10px; line-height: 20px; overflow-wrap: anywhere; }
  a { color: inherit; text-decoration-color: var(--_muted); text-underline-offset: 2px; }
  a:hover { color: var(--_accent-text); }
  .host { margin-inline-start: 4px; font-size: 0.92em; color: var(--_muted); }
  button { color: var(--_muted); border-radius: calc(var(--_radius) * 0.5); outline-offset: -2px; }
  button:hover { background: var(--_surface); }
  li button { display: grid; place-items: center; width: 34px; height: 34px; }
  [aria-expanded='true'] > svg { rotate: 180deg; }
  blockquote {
    grid-column: 1 / -1; margin: 0 10px 10px; padding-inline-start: 10px; color: var(--_muted);
    border-inline-start: 2px solid var(--_line); white-space: pre-line; overflow-wrap: anywhere;
  }
  .more { display: flex; align-items: center; gap: 4px; min-height: 28px; margin-top: 2px; padding: 0 10px; }
  @media (pointer: coarse) {
    li button { width: 42px; height: 42px; }
    .title { padding-block: 11px; }
    .more { min-height: 42px; }
  }
`;

/** The sources under an answer: a few at first, each with its excerpt on demand. */
export class SourcesElement extends WidgetElement {
  static override styles = [baseStyles, styles];

  @property({ attribute: false }) sources: readonly Source[] = [];
  @state() private showsAll = false;
  @state() private opened: readonly number[] = [];

  override get strings() {
    return allStrings(super.strings);
  }

  protected override render() {
    const { sources, showsAll, strings } = this;
    // A button that hides one row takes as much room as the row.
    const folds = sources.length > few + 1;
    const toggle = () => {
      this.showsAll = !showsAll;
    };
    const shown = folds && !showsAll ? sources.slice(0, few) : sources;
    return html`<p id="label">${strings.sources}</p>
      <ul aria-labelledby="label">${shown.map((source, at) => this.#renderSource(source, at))}</ul>
      ${
        folds
          ? html`<button class="more" aria-expanded=${showsAll} @click=${toggle}>
              ${showsAll ? strings.showFewer : strings.showRest(sources.length - few)}${icon('chevron')}
            </button>`
          : nothing
      }`;
  }

  #renderSource({ title, url, excerpt }: Source, at: number) {
    const address = url ? safeUrl(url) : undefined;
    const name = showHidden(title.trim()) || address?.href || this.strings.sources;
    // A remote tool chooses the title, so a link to another site says which.
    const host = address?.origin === location.origin ? '' : address?.host;
    const isOpen = this.opened.includes(at);
    const toggle = () => {
      this.opened = isOpen ? this.opened.filter((other) => other !== at) : [...this.opened, at];
    };
    return html`<li>
      <p class="title"><bdi dir=${directionOf(name)}>${link(address, name)}</bdi> ${host ? html`<bdi class="host">${host}</bdi>` : nothing}</p>
      ${
        excerpt
          ? html`<button aria-label=${this.strings.sourceExcerpt(name)} aria-expanded=${isOpen} @click=${toggle}>${icon('chevron')}</button>`
          : nothing
      }
      ${isOpen ? html`<blockquote dir=${directionOf(excerpt ?? '')}>${excerpt}</blockquote>` : nothing}
    </li>`;
  }
}
