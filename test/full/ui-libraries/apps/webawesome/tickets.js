import { html, nothing } from 'lit';
import { remove, update } from '../api.js';
import { notify, optionsOf, Page } from './page.js';

const headings = {
  id: 'Ticket',
  subject: 'Subject',
  company: 'Company',
  priority: 'Priority',
  status: 'Status',
  due: 'Due',
};

class Tickets extends Page {
  static properties = { view: { state: true }, selected: { state: true }, deleting: { state: true } };

  constructor() {
    super();
    this.path = 'tickets';
    this.view = { search: '', status: '', sort: 'id', isAscending: true, page: 1 };
    this.selected = [];
  }

  show(changes) {
    this.view = { ...this.view, page: 1, ...changes };
  }

  select(ids, isSelected) {
    this.selected = [...this.selected.filter((id) => !ids.includes(id)), ...(isSelected ? ids : [])];
  }

  async change(ids, values) {
    await Promise.all(ids.map((id) => update(`tickets/${id}`, values)));
    this.selected = [];
    notify(`${ids.length} updated`);
  }

  act(id, action) {
    if (action === 'delete') this.deleting = id;
    else this.change([id], action === 'close' ? { status: 'Closed' } : { priority: 'Urgent' });
  }

  async confirmDelete() {
    await remove(`tickets/${this.deleting}`);
    notify(`Ticket ${this.deleting} deleted`);
    this.deleting = undefined;
  }

  heading([field, text]) {
    const { sort, isAscending } = this.view;
    const direction = isAscending ? 'ascending' : 'descending';
    return html`<th aria-sort=${sort === field ? direction : nothing}>
      <wa-button appearance="plain" size="s"
        @click=${() => this.show({ sort: field, isAscending: sort !== field || !isAscending })}>${text}</wa-button>
    </th>`;
  }

  row({ id, subject, company, priority, status, due }) {
    return html`<tr>
      <td>
        <wa-checkbox .checked=${this.selected.includes(id)}
          @change=${(event) => this.select([id], event.target.checked)}></wa-checkbox>
      </td>
      <td>${id}</td>
      <td><a href="/webawesome/tickets/${id}">${subject}</a></td>
      <td>${company}</td>
      <td><wa-badge variant=${priority === 'Urgent' ? 'danger' : 'neutral'}>${priority}</wa-badge></td>
      <td>${status}</td>
      <td>${due}</td>
      <td>
        <wa-dropdown @wa-select=${(event) => this.act(id, event.detail.item.value)}>
          <wa-button slot="trigger" appearance="plain" size="s">
            <wa-icon name="ellipsis" label="Actions"></wa-icon>
          </wa-button>
          <wa-dropdown-item value="escalate">Escalate</wa-dropdown-item>
          <wa-dropdown-item value="close">Close ticket</wa-dropdown-item>
          <wa-dropdown-item value="delete" variant="danger">Delete</wa-dropdown-item>
        </wa-dropdown>
      </td>
    </tr>`;
  }

  content() {
    const { search, status, sort, isAscending, page } = this.view;
    const found = this.data
      .filter((ticket) => !status || ticket.status === status)
      .filter(({ id, subject, company }) => `${id} ${subject} ${company}`.toLowerCase().includes(search))
      .sort((a, b) => String(a[sort]).localeCompare(b[sort]) * (isAscending ? 1 : -1));
    const rows = found.slice(page * 10 - 10, page * 10);
    const ids = rows.map(({ id }) => id);
    return html`<h1>Tickets</h1>
      <div class="toolbar">
        <wa-input type="search" label="Search" with-clear
          @input=${(event) => this.show({ search: (event.target.value ?? '').toLowerCase() })}></wa-input>
        <wa-select label="Status" placeholder="Any" with-clear
          @change=${(event) => this.show({ status: event.target.value })}>
          ${optionsOf(['Open', 'Waiting', 'Closed'])}
        </wa-select>
        <wa-button variant="brand" href="/webawesome/tickets/new">New ticket</wa-button>
        <wa-button ?disabled=${!this.selected.length}
          @click=${() => this.change(this.selected, { status: 'Closed' })}>Close selected</wa-button>
      </div>
      <table>
        <thead>
          <tr>
            <th>
              <wa-checkbox .checked=${ids.length > 0 && ids.every((id) => this.selected.includes(id))}
                @change=${(event) => this.select(ids, event.target.checked)}>All</wa-checkbox>
            </th>
            ${Object.entries(headings).map((entry) => this.heading(entry))}
            <th></th>
          </tr>
        </thead>
        <tbody>${rows.map((ticket) => this.row(ticket))}</tbody>
      </table>
      <wa-pagination label="Ticket pages" with-summary total=${found.length} page-size="10" .page=${page}
        @wa-page-change=${(event) => this.show({ page: event.target.page })}></wa-pagination>
      <wa-dialog label="Delete ticket ${this.deleting}?" ?open=${Boolean(this.deleting)}
        @wa-after-hide=${() => {
          this.deleting = undefined;
        }}>
        This cannot be undone.
        <wa-button slot="footer" data-dialog="close">Keep</wa-button>
        <wa-button slot="footer" variant="danger" @click=${this.confirmDelete}>Delete</wa-button>
      </wa-dialog>`;
  }
}

customElements.define('desk-tickets', Tickets);
