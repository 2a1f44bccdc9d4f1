import type { AgentOptions, Tool } from 'agent-chat';
import { defineA2aTool } from 'agent-chat/a2a';
import { defineKnowledge } from 'agent-chat/knowledge';
import { connectMcp } from 'agent-chat/mcp';
import { briefs } from '../../report/briefs.js';
import type { Partners } from '../../report/partners.js';
import type { SalesStore } from '../data/sales-store.js';
import { policies } from './policies.js';
import { specialists } from './specialists.js';

/** The report's agent. If the carrier's server is down, `onFault` hears of it and the rest still works. */
export async function reportOptions(
  store: SalesStore,
  { carrierUrl, complianceUrl, token }: Partners,
  onFault: (error: Error) => void,
): Promise<AgentOptions> {
  const carrierTools = await connectMcp({ url: carrierUrl, trustHints: true, listen: false }).then(
    ({ tools }) => tools,
    (error): Tool[] => {
      onFault(error);
      return [];
    },
  );
  const searchPolicies = defineKnowledge({
    name: 'searchPolicies',
    title: 'Search the policies',
    description: 'Search the company policies.',
    documents: policies.map(({ id, title, url, text }) => ({ id, title, url, text })),
  });
  const compliance = defineA2aTool({
    url: complianceUrl,
    name: 'complianceAgent',
    title: 'Compliance agent',
    description: 'Have compliance review a draft. Give it the whole text.',
    headers: { authorization: `Bearer ${token}` },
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
