// A help desk in Web Awesome and Lit. Each page has a shadow root of its own.
import '@awesome.me/webawesome/dist/styles/webawesome.css';
import '@awesome.me/webawesome/dist/components/badge/badge.js';
import '@awesome.me/webawesome/dist/components/button/button.js';
import '@awesome.me/webawesome/dist/components/checkbox/checkbox.js';
import '@awesome.me/webawesome/dist/components/details/details.js';
import '@awesome.me/webawesome/dist/components/dialog/dialog.js';
import '@awesome.me/webawesome/dist/components/dropdown/dropdown.js';
import '@awesome.me/webawesome/dist/components/dropdown-item/dropdown-item.js';
import '@awesome.me/webawesome/dist/components/icon/icon.js';
import '@awesome.me/webawesome/dist/components/input/input.js';
import '@awesome.me/webawesome/dist/components/number-input/number-input.js';
import '@awesome.me/webawesome/dist/components/option/option.js';
import '@awesome.me/webawesome/dist/components/pagination/pagination.js';
import '@awesome.me/webawesome/dist/components/radio/radio.js';
import '@awesome.me/webawesome/dist/components/radio-group/radio-group.js';
import '@awesome.me/webawesome/dist/components/select/select.js';
import '@awesome.me/webawesome/dist/components/slider/slider.js';
import '@awesome.me/webawesome/dist/components/spinner/spinner.js';
import '@awesome.me/webawesome/dist/components/switch/switch.js';
import '@awesome.me/webawesome/dist/components/tab/tab.js';
import '@awesome.me/webawesome/dist/components/tab-group/tab-group.js';
import '@awesome.me/webawesome/dist/components/tab-panel/tab-panel.js';
import '@awesome.me/webawesome/dist/components/textarea/textarea.js';
import '@awesome.me/webawesome/dist/components/toast/toast.js';
import './settings.js';
import './ticket-form.js';
import './tickets.js';
import { registerIconLibrary } from '@awesome.me/webawesome/dist/webawesome.js';
import ellipsis from '@fortawesome/fontawesome-free/svgs/solid/ellipsis.svg';
import { html, render } from 'lit';
import { go } from './page.js';

registerIconLibrary('default', { resolver: (name) => ({ ellipsis })[name] });

function route() {
  const [, , section, id] = location.pathname.split('/');
  if (section === 'settings') return html`<desk-settings></desk-settings>`;
  if (id === 'new') return html`<desk-new-ticket></desk-new-ticket>`;
  return id ? html`<desk-ticket path="tickets/${id}"></desk-ticket>` : html`<desk-tickets></desk-tickets>`;
}

function draw() {
  render(
    html`<div class="wa-stack" style="padding: 1.5rem; max-width: 72rem">
      <nav class="wa-cluster">
        <strong>Help desk</strong>
        <a href="/webawesome/tickets">Tickets</a>
        <a href="/webawesome/settings">Settings</a>
      </nav>
      <main>${route()}</main>
      <wa-toast placement="bottom-start"></wa-toast>
    </div>`,
    document.getElementById('root'),
  );
}

document.getElementById('root').addEventListener('click', (event) => {
  const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
  if (link?.origin !== location.origin) return;
  event.preventDefault();
  go(link.pathname);
});
addEventListener('popstate', draw);
draw();
