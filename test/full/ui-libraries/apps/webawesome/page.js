import { css, html, LitElement } from 'lit';
import { watch } from '../api.js';

export function go(path) {
  history.pushState(null, '', path);
  dispatchEvent(new PopStateEvent('popstate'));
}

export const notify = (text) => document.querySelector('wa-toast').create(text, { variant: 'success' });

/** Option values may hold no spaces. */
export const optionsOf = (names) =>
  names.map((name) => html`<wa-option value=${encodeURIComponent(name)}>${name}</wa-option>`);

/** A page that shows a spinner until the data at its `path` has loaded, and then its `content`. */
export class Page extends LitElement {
  static properties = { path: {}, data: { state: true } };
  static styles = css`
    form { display: grid; gap: 1.25rem; max-width: 30rem; }
    table { width: 100%; margin-block: 1rem; border-collapse: collapse; }
    th, td { padding: 0.25rem 0.5rem; border-bottom: 1px solid var(--wa-color-surface-border); text-align: start; }
    .toolbar { display: flex; gap: 0.75rem; align-items: end; }
  `;

  connectedCallback() {
    super.connectedCallback();
    this.unwatch = watch(this.path, (data) => {
      this.data = data;
    });
  }

  disconnectedCallback() {
    super.disconnectedCallback();
    this.unwatch();
  }

  render() {
    return this.data ? this.content() : html`<wa-spinner></wa-spinner>`;
  }
}
