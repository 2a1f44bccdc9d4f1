import { html, nothing } from 'lit';
import { reportRequest } from '../../report/briefs.js';
import { policies } from './policies.js';

const team = [
  ['Sub-agents', 'CRM, inventory and sales', 'They work side by side, each with a tool of its own.'],
  ['Site knowledge', 'Company policies', 'The documents below, searched in your browser.'],
  ['MCP server', 'The carrier', 'It gives the share of parcels that came on time.'],
  ['A2A agent', 'Compliance', 'A separate agent on another server reviews the draft.'],
];

export const reportPage = () => html`
  <div class="page-heading">
    <div>
      <h1>Weekly report</h1>
      <p class="caption">Ask the assistant: “${reportRequest}”. You can reload or stop it at any point.</p>
    </div>
  </div>
  <ul class="team" aria-label="Who works on the report">
    ${team.map(
      ([kind, name, job]) =>
        html`<li class="card"><span class="kind">${kind}</span><strong>${name}</strong><span class="caption">${job}</span></li>`,
    )}
  </ul>
  <section class="part" aria-labelledby="trace">
    <h2 id="trace">Trace</h2>
    <agent-inspector theme="light"></agent-inspector>
  </section>
  <section class="part" aria-labelledby="policies">
    <h2 id="policies">Company policies</h2>
    <div class="columns">
      ${policies.map(
        ({ id, title, text, lang }) =>
          html`<article class="card document" id=${id} lang=${lang ?? nothing}><h3>${title}</h3><p>${text}</p></article>`,
      )}
    </div>
  </section>`;
