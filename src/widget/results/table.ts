import { css, html, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import { baseStyles } from '../controls/base.styles.js';
import { tableStyles } from '../controls/content.styles.js';
import { isolate } from '../controls/direction.js';
import { holdsFigures } from '../controls/holds-figures.js';
import { showHidden } from '../controls/show-hidden.js';
import { WidgetElement } from '../controls/widget-element.js';
import type { TableView } from './renderer.js';

const firstRows = 12;
const moreRows = 200;

const styles = css`
  :host(:focus) { outline: 0; }
  th, .right { white-space: nowrap; }
  thead td { background: var(--_surface); border: 0; }
  td:not(.right) bdi { display: block; width: max-content; max-width: 18em; }
  button { margin-top: 6px; min-height: 24px; color: var(--_accent-text); font-weight: 550; }
`;

/** Rows of text under named columns, a page at a time. */
export class TableElement extends WidgetElement {
  static override styles = [baseStyles, tableStyles, styles];

  @property({ attribute: false }) table!: TableView;
  @state() private count = firstRows;

  protected override render() {
    const { title, columns } = this.table;
    const rows = this.table.rows.slice(0, this.count);
    const rest = this.table.rows.length - rows.length;
    const align = columns.map((_, index) =>
      holdsFigures(rows.map((row) => row[index])) ? 'right' : nothing,
    );
    const showMore = () => {
      this.count += moreRows;
      if (rest <= moreRows) this.keepFocus();
    };
    const heading = (name: string, index: number) =>
      name === '' ? html`<td></td>` : html`<th scope="col" class=${align[index]}>${name}</th>`;
    return html`<div class="table" tabindex="0"><table aria-label=${title ?? nothing}>
        <thead><tr>${columns.map(heading)}</tr></thead>
        <tbody>${rows.map((row) => html`<tr>${row.map((cell, index) => html`<td class=${align[index]}>${isolate(showHidden(`${cell ?? ''}`))}</td>`)}</tr>`)}</tbody>
      </table></div>
      ${rest ? html`<button @click=${showMore}>${this.strings.showMore(rest)}</button>` : nothing}`;
  }
}
