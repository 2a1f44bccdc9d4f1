import { defineKnowledge } from '/agent-chat/knowledge.js';

const documents = [
  {
    title: 'Returns',
    url: '/help/returns',
    text: `## Return window {#window}\nYou can return an order within **30 days** of delivery.\n
## Refunds\nWe refund a returned order to the card that paid for it, within five working days.\n
## Damaged orders that were delivered to a collection point or left with a neighbour\nReturn them free.`,
  },
  { title: 'Courier terms', url: 'https://courier.example/terms', text: 'A courier collects each return.' },
  { title: '退货政策', url: '/help/zh', text: '## 退款时间\n退款将在五个工作日内到账。(Return policy)' },
  { title: '<img src=x> Notes', url: 'javascript:alert(1)', text: 'A <b>return</b> needs its label.' },
];

document.querySelector('agent-chat').registerTool(defineKnowledge({ documents }));
