import type { Role } from '../../accounts.js';
import { t } from '../../language.js';

export interface Page {
  name: string;
  path: string;
  title: string;
  /** Who may open it. Each member's page has an assistant. */
  role: Role;
  /** Its file in `/assets`, and its own style sheet. */
  script: string;
  styles: string;
  footnote: string;
  /** The label of its button that restores the data. */
  reset?: string;
}

export function siteMap(): Page[] {
  const dashboard = {
    role: 'member',
    script: 'main',
    styles: 'tables',
    footnote: t(
      'All data is generated in your browser. The reps, customers and products are fictional.',
      '所有数据均在你的浏览器中生成。销售代表、客户和产品均为虚构。',
    ),
    reset: t('Reset refunds, charts and filters', '重置退款、图表和筛选'),
  } as const;
  const desk = {
    styles: 'desk',
    footnote: t(
      'The customers and orders are sample data, kept in the demo server’s memory. No money moves.',
      '客户和订单均为示例数据，保存在演示服务器的内存中，不涉及真实资金。',
    ),
    reset: t('Reset the sample data', '重置示例数据'),
  };
  return [
    { ...dashboard, name: 'overview', path: '/', title: t('Overview', '概览') },
    { ...dashboard, name: 'orders', path: '/orders', title: t('Orders', '订单') },
    {
      name: 'products',
      path: '/products',
      title: t('Products', '产品'),
      role: 'member',
      script: 'products',
      styles: 'tables',
      footnote: t(
        'The products and their supplier are fictional. Each account’s prices are kept in the demo server’s memory.',
        '产品和供应商均为虚构。每个账户的价格保存在演示服务器的内存中。',
      ),
      reset: desk.reset,
    },
    {
      name: 'report',
      path: '/report',
      title: t('Weekly report', '周报'),
      role: 'member',
      script: 'report',
      styles: 'report',
      footnote: t(
        'All data is generated. The company, its policies, its carrier and its customers are fictional.',
        '所有数据均为自动生成。公司及其政策、承运商和客户均为虚构。',
      ),
    },
    {
      ...desk,
      name: 'refunds',
      path: '/refunds',
      title: t('Refund desk', '退款服务台'),
      role: 'member',
      script: 'refunds',
    },
    {
      ...desk,
      name: 'supervisor',
      path: '/supervisor',
      title: t('Supervisor', '主管'),
      role: 'staff',
      script: 'supervisor',
    },
    {
      name: 'support',
      path: '/support',
      title: t('Support', '客服'),
      role: 'staff',
      script: 'support',
      styles: 'support',
      footnote: t(
        'Conversations are kept on the demo server. Only those from this browser are listed.',
        '对话保存在演示服务器上。这里只列出来自此浏览器的对话。',
      ),
    },
  ];
}
