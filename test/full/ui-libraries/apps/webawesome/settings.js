import { html } from 'lit';
import { update } from '../api.js';
import { notify, Page } from './page.js';

class Settings extends Page {
  constructor() {
    super();
    this.path = 'settings/desk';
  }

  async submit(event) {
    event.preventDefault();
    const form = new FormData(event.target);
    await update(this.path, {
      ...Object.fromEntries(form),
      closeAfterDays: Number(form.get('closeAfterDays')),
      sendsSurvey: form.has('sendsSurvey'),
    });
    notify('Settings saved');
  }

  content() {
    const { replyAddress, password, closeAfterDays, sendsSurvey } = this.data;
    return html`<h1>Settings</h1>
      <form @submit=${this.submit}>
        <wa-input name="replyAddress" type="email" label="Reply address" required value=${replyAddress}></wa-input>
        <wa-input name="password" type="password" label="Mailbox password" password-toggle value=${password}></wa-input>
        <wa-slider name="closeAfterDays" label="Days until a waiting ticket closes" min="1" max="30" with-tooltip
          value=${closeAfterDays}></wa-slider>
        <wa-switch name="sendsSurvey" ?checked=${sendsSurvey}>Send a survey after closing</wa-switch>
        <wa-button type="submit" variant="brand">Save settings</wa-button>
      </form>`;
  }
}

customElements.define('desk-settings', Settings);
