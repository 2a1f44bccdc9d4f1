import type { Agent, Json, Session, SessionInfo } from '../../sdk/index.js';
import { recall, remember } from './tab-storage.js';

/** The session that the visitor chose in this tab, or else the latest. */
export async function sessionToShow(agent: Agent, scope: string): Promise<Session> {
  const chosen = recall(`session:${scope}`);
  try {
    return await agent.session(chosen);
  } catch (error) {
    if (Object(error).code !== 'no_such_session') throw error;
    // While another tab signs out, even the latest can vanish between being listed and being read.
    if (!chosen) return agent.newSession();
    choose(scope, '');
    return sessionToShow(agent, scope);
  }
}

/** Makes a page load in this tab come back to a session, although another may be newer. */
export function choose(scope: string, id: string) {
  remember(`session:${scope}`, id);
}

/** Stops all of a session's runs before the visitor leaves it, so that nothing goes on out of sight. */
export async function leave(session?: Session) {
  try {
    await session?.stop();
    // The first call spares the runs that wait for an outside approver, if there is any other.
    if (session?.state.pending.length) await session.stop();
  } catch {
    // A session whose storage has failed must not hold the visitor in it.
  }
}

/** Tracks the user's conversations that wait for a person, in this tab or another. */
export class OtherSessions {
  onChange?: () => void;
  #waiting: SessionInfo[] = [];
  #latest?: object;

  /** A waiting conversation other than the one with this id. A wait for the visitor comes first. */
  besides(id?: string): SessionInfo | undefined {
    const others = id ? this.#waiting.filter((info) => info.id !== id) : [];
    return others.find(({ activity }) => activity === 'visitor') ?? others[0];
  }

  async load(agent: Agent) {
    const request = {};
    this.#latest = request;
    // What is wrong with the connection or with storage shows in the conversation itself.
    const sessions = agent.scope ? await agent.sessions().catch(() => []) : [];
    if (this.#latest !== request) return;
    this.#waiting = sessions.filter(({ activity }) => activity === 'visitor' || activity === 'approver');
    this.onChange?.();
  }

  clear() {
    this.#latest = undefined;
    this.#waiting = [];
  }
}

/** Removes all that a user has typed or attached in this tab, and not sent. */
export function forgetDraft(scope: string) {
  for (const kind of ['draft', 'files', 'forms', 'draft-session']) remember(`${kind}:${scope}`, '');
}

/** A draft is deleted with its session, which a sign-out may have deleted while this tab was not listening. */
export async function forgetOrphanedDraft(agent: Agent, scope: string, shown: Session) {
  const id = recall(`draft-session:${scope}`) ?? shown.id;
  if (id !== shown.id && !(await agent.sessions()).some((info) => info.id === id)) forgetDraft(scope);
}

/** What the visitor has entered in a message's editor or on a card, and has not sent yet. */
export interface Form {
  text?: string;
  /** The positions of a message's files, or the ids of a plan's steps or a batch's calls, that are to be left out. */
  removed?: readonly string[];
  /** By call id and argument name: the new value, or else the text that could not be read as one. */
  corrections?: Record<string, Record<string, { value: Json } | { text: string }>>;
}

/** The id of the form for a comment on a run, or for a report of a session. */
export const feedbackFormId = (about = '') => `feedback:${about}`;

const mostForms = 10;

/** Keeps unsent forms across a page load in this tab, each under the id of its run or card. */
export class OpenForms {
  constructor(private readonly scope: () => string) {}

  get(id: string): Form | undefined {
    return new Map(this.#read()).get(id);
  }

  /** With no form, forgets it. */
  set(id: string, form?: Form) {
    const others = this.#read().filter(([other]) => other !== id);
    const forms = form ? [...others, [id, form]].slice(-mostForms) : others;
    remember(`forms:${this.scope()}`, forms.length ? JSON.stringify(forms) : '');
  }

  #read(): [string, Form][] {
    try {
      return [...new Map<string, Form>(JSON.parse(recall(`forms:${this.scope()}`) ?? '[]'))];
    } catch {
      return [];
    }
  }
}
