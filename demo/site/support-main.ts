import 'agent-chat/inspector';
import { html, render } from 'lit';
import { t } from '../language.js';
import { slot } from './ui/notices.js';

const overview = html`<a href="/">${t('Overview', '概览')}</a>`;

render(
  html`
    <div class="page-heading">
      <div>
        <h1>${t('Support', '客服')}</h1>
        <p class="caption">
          ${t(
            html`Ask the assistant something on ${overview}, and give its answer a thumbs down with a comment. Then open the conversation here, to see what went wrong.`,
            html`在${overview}页向助手提问，给回答点踩并写下意见，然后在这里打开该对话，查看问题出在哪里。下面的员工工具只有英文界面。`,
          )}
        </p>
      </div>
    </div>
    <agent-support url="/api/sessions"></agent-support>
  `,
  slot('page'),
);
