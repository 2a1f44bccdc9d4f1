/** The documents that the page shows and the assistant searches. */
export const policies = [
  {
    id: 'reporting-policy',
    title: 'Reporting policy',
    text: 'The weekly report covers the last 7 days, and states revenue net of refunds. Compliance reviews it before it is shared. A report that names a customer is for internal use only.',
  },
  {
    id: 'stock-policy',
    title: 'Stock policy',
    text: 'A product runs low when it has less than 2 weeks of cover at its current rate of sale. Purchasing reorders it within 3 working days.',
  },
  {
    id: 'delivery-policy',
    title: 'Delivery policy',
    text: 'Our carrier must deliver 95% of parcels by the promised day. After 2 weeks below that, the contract is reviewed.',
  },
  {
    id: 'returns-policy',
    title: '退货政策',
    text: '商品送达后 30 天内可申请退货。运输途中损坏的商品全额退款，运费由我们承担。',
    lang: 'zh-CN',
  },
].map((policy) => ({ ...policy, url: `/report#${policy.id}` }));
