import type { Agent, SessionInfo } from '../../sdk/index.js';
import { isUnfinished } from '../session/activity.js';
import type { Conversation } from '../session/conversation.js';
import { choose, leave } from '../session/sessions.js';

// None of these needs an open session: the one on show may be the one that will not open.

/** A session gets its title from its first message, so one without has nothing in it. */
export async function listSessions(conversation: Conversation): Promise<SessionInfo[] | undefined> {
  const sessions = await conversation.withAgent((agent) => agent.sessions());
  return sessions?.filter(({ title }) => title);
}

/** The offer is an extra, so a failure here is left for the list to report. */
export async function listUnclaimed(conversation: Conversation) {
  return (await conversation.withAgent((agent) => agent.unclaimedSessions().catch(() => []))) ?? [];
}

/** Shows an earlier session, or claims it. The runs on show are stopped only once it has opened. */
export function switchSession(conversation: Conversation, id: string, claims = false) {
  return succeeds(conversation, async (agent) => {
    const next = await (claims ? agent.claimSession(id) : agent.session(id));
    const { session } = conversation;
    const previous = session?.state.runs.some(isUnfinished) ? session : undefined;
    if (conversation.shows(agent)) await conversation.moveOn(leave(previous).then(() => next));
  });
}

export function renameSession(conversation: Conversation, id: string, title: string) {
  return succeeds(conversation, (agent) => {
    // Renaming makes that session the latest, which a page load would otherwise open.
    if (conversation.session) choose(conversation.link.pageScope, conversation.session.id);
    return agent.renameSession(id, title);
  });
}

/** The session on show gives way to a new one first, so that the draft stays. */
export function deleteSession(conversation: Conversation, id: string) {
  return succeeds(conversation, async (agent) => {
    if (id === conversation.session?.id) await conversation.startNew();
    await agent.deleteSession(id);
    conversation.others.load(agent);
  });
}

async function succeeds(conversation: Conversation, action: (agent: Agent) => Promise<unknown>) {
  conversation.report(undefined);
  return Boolean(await conversation.withAgent((agent) => action(agent).then(() => true)));
}
