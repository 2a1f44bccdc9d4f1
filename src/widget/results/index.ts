import { html } from 'lit';
import type { RunState } from '../../sdk/index.js';

/** The results of a run that the owner chose to show in the conversation: charts, tables and their own nodes. */
export function renderShownResults(_run: RunState) {
  return html``;
}
