import { t } from '../../language.js';

/** The documents that the page shows and the assistant searches. */
export const policies = [
  {
    id: 'reporting-policy',
    title: t('Reporting policy', '报告政策'),
    text: t(
      'The weekly report covers the last 7 days, and states revenue net of refunds. Compliance reviews it before it is shared. A report that names a customer is for internal use only.',
      '周报涵盖最近 7 天，收入按扣除退款后的净额列示。周报须经合规部门审核后才能分享。提及客户名称的报告仅限内部使用。',
    ),
  },
  {
    id: 'stock-policy',
    title: t('Stock policy', '库存政策'),
    text: t(
      'A product runs low when it has less than 2 weeks of cover at its current rate of sale. Purchasing reorders it within 3 working days.',
      '按当前销售速度，库存不足 2 周的产品即为库存偏低。采购部门须在 3 个工作日内补货。',
    ),
  },
  {
    id: 'delivery-policy',
    title: t('Delivery policy', '配送政策'),
    text: t(
      'Our carrier must deliver 95% of parcels by the promised day. After 2 weeks below that, the contract is reviewed.',
      '承运商须在承诺日期前送达 95% 的包裹。连续 2 周低于此标准，将重新审议合同。',
    ),
  },
  {
    id: 'returns-policy',
    title: '退货政策',
    text: '商品送达后 30 天内可申请退货。运输途中损坏的商品全额退款，运费由我们承担。',
    lang: 'zh-CN',
  },
].map((policy) => ({ ...policy, url: `/report#${policy.id}` }));
