import { html } from 'lit';
import { create, update } from '../api.js';
import { go, notify, optionsOf, Page } from './page.js';

const blank = {
  subject: '',
  priority: 'Normal',
  labels: [],
  due: '',
  hours: 1,
  description: '',
  billable: false,
};

function ticketForm(ticket, extraFields, save) {
  async function submit(event) {
    event.preventDefault();
    const form = new FormData(event.target);
    const values = Object.fromEntries(form);
    await save({
      ...values,
      labels: form.getAll('labels'),
      hours: Number(values.hours),
      billable: form.has('billable'),
    });
    go('/webawesome/tickets');
  }
  return html`<form @submit=${submit}>
    <wa-input name="subject" label="Subject" required minlength="5" value=${ticket.subject}></wa-input>
    ${extraFields}
    <wa-radio-group name="priority" label="Priority" orientation="horizontal" value=${ticket.priority}>
      ${['Low', 'Normal', 'Urgent'].map((name) => html`<wa-radio value=${name}>${name}</wa-radio>`)}
    </wa-radio-group>
    <wa-select name="labels" label="Labels" multiple with-clear>
      ${['Billing', 'Hardware', 'Network', 'Security', 'Software'].map(
        (name) =>
          html`<wa-option value=${name} ?selected=${ticket.labels.includes(name)}>${name}</wa-option>`,
      )}
    </wa-select>
    <wa-input name="due" type="date" label="Due date" required value=${ticket.due}></wa-input>
    <wa-number-input name="hours" label="Estimate" hint="In hours." min="1" max="40" value=${ticket.hours}></wa-number-input>
    <wa-textarea name="description" label="Description" rows="2" value=${ticket.description}></wa-textarea>
    <wa-checkbox name="billable" ?checked=${ticket.billable}>Billable</wa-checkbox>
    <wa-button type="submit" variant="brand">Save ticket</wa-button>
  </form>`;
}

class NewTicket extends Page {
  constructor() {
    super();
    this.path = 'customers';
  }

  content() {
    const company = html`<wa-select name="company" label="Company" required>
      ${optionsOf(this.data.map(({ name }) => name))}
    </wa-select>`;
    const save = async (values) => {
      const { id } = await create('tickets', {
        ...values,
        company: decodeURIComponent(values.company),
        status: 'Open',
        history: [],
      });
      notify(`Ticket ${id} created`);
    };
    return html`<h1>New ticket</h1>${ticketForm(blank, company, save)}`;
  }
}

class Ticket extends Page {
  content() {
    const { id, company, status, history } = this.data;
    const statusField = html`<wa-select name="status" label="Status" value=${status}>
      ${optionsOf(['Open', 'Waiting', 'Closed'])}
    </wa-select>`;
    const save = async (values) => {
      await update(this.path, values);
      notify(`Ticket ${id} saved`);
    };
    return html`<h1>Ticket ${id}, ${company}</h1>
      <wa-tab-group>
        <wa-tab panel="details">Details</wa-tab>
        <wa-tab panel="history">History</wa-tab>
        <wa-tab-panel name="details">${ticketForm(this.data, statusField, save)}</wa-tab-panel>
        <wa-tab-panel name="history">
          ${history.map(({ title, text }) => html`<wa-details summary=${title}>${text}</wa-details>`)}
        </wa-tab-panel>
      </wa-tab-group>`;
  }
}

customElements.define('desk-new-ticket', NewTicket);
customElements.define('desk-ticket', Ticket);
