import { html, render, type TemplateResult } from 'lit';
import { t } from '../../language.js';

/** One of the elements of the page's shell. */
export function slot(id: 'page' | 'model' | 'notices' | 'reset' | 'assistant'): HTMLElement {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}.`);
  return element;
}

/** Adds a banner under the masthead. */
export function showNotice(lead: string, detail: string | TemplateResult) {
  const notice = Object.assign(document.createElement('p'), { className: 'notice' });
  render(html`<strong>${lead}</strong> ${detail}`, notice);
  slot('notices').append(notice);
}

export const showNotStarted = () =>
  showNotice(
    t('The assistant could not start.', '助手未能启动。'),
    t('Check that npm start is still running, then reload.', '请确认 npm start 仍在运行，然后刷新页面。'),
  );
