import { html } from 'hono/html';
import { type Account, accountsOf, type Role } from '../../accounts.js';
import { t } from '../../language.js';
import { type Page, siteMap } from './site-map.js';

/** The HTML around a page, which its script then fills. With no account, it asks for one in the page's place. */
export function shell(page: Page, account: Account | undefined) {
  const hasAssistant = account && page.role === 'member';
  return html`<!doctype html>
    <html lang="${t('en', 'zh-CN')}">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${account ? page.title : t('Sign in', '登录')} · Tallgrass</title>
        <link rel="icon" href="/logo.svg" />
        ${['layout', 'header', 'controls', 'cards', page.styles].map((name) => html`<link rel="stylesheet" href="/styles/${name}.css" />`)}
        ${hasAssistant && html`<link rel="modulepreload" href="/agent-chat/agent-chat.js" />`}
        <script type="module" src="/assets/follow-account.js"></script>
        ${account && html`<script type="module" src="/assets/${page.script}.js"></script>`}
      </head>
      <body data-page="${page.name}" data-role="${page.role}" data-account="${account?.id ?? ''}">
        ${hasAssistant && html`<a class="skip-link" href="#assistant">${t('Skip to the assistant', '跳到助手')}</a>`}
        <div class="workspace">
          <header>${accountBar(account)}${masthead(page)}</header>
          <div id="notices" role="status"></div>
          <main id="page">${!account && signInForm(page.role)}</main>
          <footer>
            <p>${page.footnote}</p>
            ${account && page.reset && html`<button id="reset" class="button" type="button">${page.reset}</button>`}
          </footer>
        </div>
        ${hasAssistant && html`<aside id="assistant" aria-label="${t('Assistant', '助手')}" tabindex="-1"></aside>`}
      </body>
    </html>`;
}

const accountBar = (account: Account | undefined) => html`
  <div class="account-bar">
    <p id="model" class="model"></p>
    <form method="post">
      ${account && accountControls(account)}
      ${t(
        html`<button name="language" value="zh" lang="zh-CN">中文</button>`,
        html`<button name="language" value="en" lang="en">English</button>`,
      )}
    </form>
  </div>`;

const accountControls = (account: Account) => html`
  <strong>${account.name}</strong>
  ${accountsOf(account.role)
    .filter((other) => other !== account)
    .map(
      ({ id, name }) =>
        html`<button name="account" value="${id}">${t('Switch to', '切换到')} ${name}</button>`,
    )}
  <button name="sign-out">${t('Sign out', '退出登录')}</button>`;

const masthead = (current: Page) => html`
  <div class="masthead">
    <a class="brand" href="/"><img src="/logo.svg" alt="" width="26" height="26" />Tallgrass</a>
    <nav aria-label="${t('Pages', '页面')}">
      ${siteMap().map(
        ({ path, title }) =>
          html`<a href="${path}" aria-current="${path === current.path ? 'page' : 'false'}">${title}</a>`,
      )}
    </nav>
  </div>`;

function signInForm(role: Role) {
  const [heading, detail] = {
    member: t(
      ['Sign in', 'Each account has its own conversations, charts, orders and refunds.'],
      ['登录', '每个账户都有各自的对话、图表、订单和退款。'],
    ),
    staff: t(
      ['Staff sign-in', 'Staff sign in separately, so the customer’s chat can stay open in another tab.'],
      ['员工登录', '员工单独登录，因此客户的对话可以在另一个标签页中保持打开。'],
    ),
  }[role];
  return html`
    <form class="card sign-in" method="post">
      <h1>${heading}</h1>
      <p>${detail}</p>
      ${accountsOf(role).map(
        ({ id, name }) =>
          html`<button class="button primary" name="account" value="${id}">${t(`Continue as ${name}`, `以 ${name} 的身份继续`)}</button>`,
      )}
      <p class="caption">${t('This is a demo, so its sample accounts have no passwords.', '这是演示，示例账户没有密码。')}</p>
    </form>`;
}
