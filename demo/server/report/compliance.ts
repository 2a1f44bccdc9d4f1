import { setTimeout as sleep } from 'node:timers/promises';
import { type AgentSettings, defineTool, memoryJournal } from 'agent-chat';
import { createA2aServer } from 'agent-chat/a2a-server';
import { inLanguage, type Language, t } from '../../language.js';
import { briefs } from '../../report/briefs.js';
import { customers } from '../../site/data/catalog.js';

/** Who asks for a review, as the site's token says. */
export type Visitor = { user: string; language: Language; isTouring: boolean };

export interface Reviews {
  started: number;
  running: number;
}

/** The check itself takes no time. The pause leaves room to reload or stop in the middle of a review. */
const pauseMs = 5000;

const screenDraft = (reviews: Reviews) =>
  defineTool({
    name: 'screenDraft',
    title: t('Screen the draft', '审查草稿'),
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
  auth: (request: Request) => Promise<Visitor | undefined>,
  siteOrigins: string[],
  reviews: Reviews,
) =>
  createA2aServer({
    card: { name: 'Compliance', description: 'Reviews a draft before it is shared.' },
    agent(identity) {
      const { language, isTouring } = identity as Visitor;
      return {
        ...settings,
        endpoint: `${siteOrigins[0]}/api/${isTouring ? 'tour' : 'agent'}`,
        instructions: briefs.compliance,
        questions: false,
        tools: [inLanguage(language, () => screenDraft(reviews))],
      };
    },
    auth,
    journal: memoryJournal(),
    allowedOrigins: siteOrigins,
  });
