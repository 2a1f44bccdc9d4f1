import { html, nothing } from 'lit';
import { t } from '../../language.js';
import { reportRequest } from '../../report/briefs.js';
import { policies } from './policies.js';

const team = t(
  [
    ['Sub-agents', 'CRM, inventory and sales', 'They work side by side, each with a tool of its own.'],
    ['Site knowledge', 'Company policies', 'The documents below, searched in your browser.'],
    ['MCP server', 'The carrier', 'It gives the share of parcels that came on time.'],
    ['A2A agent', 'Compliance', 'A separate agent on another server reviews the draft.'],
  ],
  [
    ['子智能体', '客户管理、库存和销售', '它们并行工作，各有自己的工具。'],
    ['站点知识', '公司政策', '下方的文档，在你的浏览器中搜索。'],
    ['MCP 服务器', '承运商', '提供准时送达的包裹比例。'],
    ['A2A 智能体', '合规', '另一台服务器上的独立智能体审核草稿。'],
  ],
);

export const reportPage = () => html`
  <div class="page-heading">
    <div>
      <h1>${t('Weekly report', '周报')}</h1>
      <p class="caption">${t(`Ask the assistant: “${reportRequest()}”. You can reload or stop it at any point.`, `对助手说：“${reportRequest()}”。你可以随时刷新页面或停止。`)}</p>
    </div>
  </div>
  <ul class="team" aria-label=${t('Who works on the report', '周报的参与者')}>
    ${team.map(
      ([kind, name, job]) =>
        html`<li class="card"><span class="kind">${kind}</span><strong>${name}</strong><span class="caption">${job}</span></li>`,
    )}
  </ul>
  <section class="part" aria-labelledby="trace">
    <h2 id="trace">${t('Trace', '追踪')}</h2>
    <agent-inspector lang="en"></agent-inspector>
  </section>
  <section class="part" aria-labelledby="policies">
    <h2 id="policies">${t('Company policies', '公司政策')}</h2>
    <div class="columns">
      ${policies.map(
        ({ id, title, text, lang }) =>
          html`<article class="card document" id=${id} lang=${lang ?? nothing}><h3>${title}</h3><p>${text}</p></article>`,
      )}
    </div>
  </section>`;
