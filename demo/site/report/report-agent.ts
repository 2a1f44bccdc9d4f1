import type { AgentOptions, Tool } from 'agent-chat';
import { defineA2aTool } from 'agent-chat/a2a';
import { defineKnowledge } from 'agent-chat/knowledge';
import { connectMcp } from 'agent-chat/mcp';
import { t } from '../../language.js';
import { briefs } from '../../report/briefs.js';
import type { Partners } from '../../report/partners.js';
import type { SalesStore } from '../data/sales-store.js';
import { policies } from './policies.js';
import { specialists } from './specialists.js';

/** The report's agent. If the carrier's server is down, `onFault` is called and the rest still works. */
export async function reportOptions(
  store: SalesStore,
  findPartners: () => Promise<Partners>,
  onFault: (error: Error) => void,
): Promise<AgentOptions> {
  let { carrierUrl, complianceUrl, token } = await findPartners();
  const carrierTools = await connectMcp({ url: carrierUrl, trustHints: true, listen: false }).then(
    ({ tools }) => tools.map((tool) => ({ ...tool, title: t(tool.title, '准时送达率') })),
    (error): Tool[] => {
      onFault(error);
      return [];
    },
  );
  const searchPolicies = defineKnowledge({
    name: 'searchPolicies',
    title: t('Search the policies', '搜索政策'),
    description: 'Search the company policies.',
    documents: policies.map(({ id, title, url, text }) => ({ id, title, url, text })),
  });
  const compliance = defineA2aTool({
    url: complianceUrl,
    name: 'complianceAgent',
    title: t('Compliance agent', '合规智能体'),
    description: 'Have compliance review a draft. Give it the whole text.',
    describe: () => t('Send the draft to compliance for review', '将草稿提交合规审核'),
    async headers({ refresh }) {
      if (refresh) ({ token } = await findPartners());
      return { authorization: `Bearer ${token}` };
    },
    // It is the company's own agent. It stays a write, so that a reload never files a second review.
    needsApproval: false,
    // Enough for the embedded model on a slow machine.
    timeoutMs: 900_000,
  });
  return {
    name: 'report',
    instructions: briefs.editor,
    tools: [...specialists(store), searchPolicies, ...carrierTools, compliance],
  };
}
