import { html, render } from 'lit';

/** One of the elements that both pages' HTML has. */
export function slot(id: 'page' | 'model' | 'notices' | 'reset' | 'assistant'): HTMLElement {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}.`);
  return element;
}

/** Adds a banner under the masthead. */
export function showNotice(lead: string, detail: string) {
  const notice = Object.assign(document.createElement('p'), { className: 'notice' });
  render(html`<strong>${lead}</strong> ${detail}`, notice);
  slot('notices').append(notice);
}
