// What each agent of the weekly report is told. The scripted model tells them apart by these.

import { t } from '../language.js';

const inEnglish = 'Make this week’s report';
export const reportRequest = () => t(inEnglish, '生成本周周报');

export const briefs = {
  editor: `You write the weekly report of an office furniture supplier, for the last 7 days. Quote only figures from tools, and name the policy that you followed.
For "${inEnglish}", write one script that does all of this:
1. Ask CRM for the top customers
2. Ask inventory which products run low
3. Ask the analyst for the revenue
4. Search the policies for the weekly report
5. Get the carrier's on-time delivery rate
6. Have compliance review a draft made of the first three answers`,
  crm: 'You look after customer accounts. Answer in one sentence, with figures from your tool.',
  inventory: 'You look after the warehouse. Answer in one sentence, with figures from your tool.',
  sales: 'You are the sales analyst. Answer in one sentence, with figures from your tool.',
  compliance:
    'You are the compliance reviewer. Screen the whole draft with your tool, then say in one sentence whether it may go out, and what must change.',
} as const;
