import { setTimeout as sleep } from 'node:timers/promises';
import { type AgentSettings, defineTool, memoryJournal } from 'agent-chat';
import { createA2aServer } from 'agent-chat/a2a-server';
import type { JwtOptions } from 'agent-chat/proxy';
import { briefs } from '../../report/briefs.js';
import { customers } from '../../site/data/catalog.js';

export interface Reviews {
  started: number;
  running: number;
}

/** The check itself takes no time. The pause leaves room to reload or stop in the middle of a review. */
const pauseMs = 5000;

const screenDraft = (reviews: Reviews) =>
  defineTool({
    name: 'screenDraft',
    title: 'Screen the draft',
    description: 'Screen a draft for the names of customers.',
    effect: 'read',
    inputSchema: { type: 'object', properties: { draft: { type: 'string' } }, required: ['draft'] },
    async execute({ draft }, { signal, identity }) {
      reviews.started++;
      reviews.running++;
      await sleep(pauseMs, undefined, { signal }).finally(() => reviews.running--);
      const customersNamed = customers.filter((name) => draft.includes(name));
      const verdict = customersNamed.length ? 'for internal use only' : 'may be shared';
      return { verdict, customersNamed, requestedBy: identity?.user };
    },
  });

/** A second agent, with its own instructions, tool and journal, served over A2A. */
export const complianceServer = (
  settings: AgentSettings,
  jwt: JwtOptions,
  allowedOrigins: string[],
  reviews: Reviews,
) =>
  createA2aServer({
    card: { name: 'Compliance', description: 'Reviews a draft before it is shared.' },
    agent: { ...settings, instructions: briefs.compliance, questions: false, tools: [screenDraft(reviews)] },
    auth: { jwt },
    journal: memoryJournal(),
    allowedOrigins,
  });
