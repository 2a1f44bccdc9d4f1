import { useContext, useMemo, useSyncExternalStore } from 'react';
import type { Session, SessionState } from '../../sdk/index.js';
import { EnclosingChat, requireChat, useChat } from './page-chats.js';
import type { ChatChoice } from './props.js';

/** The conversation that a chat shows. It is empty, and has no `id`, until the chat has opened one. */
export interface ShownSession extends Omit<SessionState, 'id'>, Pick<Session, 'send' | 'respond'> {
  id?: string;
  /** Whether a run is under way or queued. One that waits for a person is in `pending`. */
  isRunning: boolean;
  /** The session itself, for its other methods, such as `undo` and `rename`. */
  session?: Session;
  /** Stops the current run and those queued behind it. */
  stop(): Promise<void>;
  /** Stops the runs on show, and starts a new conversation. */
  newSession(): Promise<void>;
}

const empty: Omit<SessionState, 'id'> = { title: '', runs: [], pending: [] };
const noChanges = () => () => {};

/** The state of the conversation on show, and its actions. It loads no code: the chat does, when it needs it. */
export function useSession({ chat: name }: ChatChoice = {}): ShownSession {
  const chat = useChat(name);
  const enclosing = useContext(EnclosingChat);
  const state = useSyncExternalStore(
    chat?.paints.subscribe ?? noChanges,
    () => chat?.conversation?.state,
    () => undefined,
  );
  const session = state && chat?.conversation?.session;
  // Each looks for the chat when it is called, so it keeps its identity and never acts for an earlier user.
  const actions = useMemo((): Pick<ShownSession, 'send' | 'stop' | 'respond' | 'newSession'> => {
    const find = () => requireChat(name, enclosing);
    return {
      send: async (text, options) => find().element.send(text, options),
      stop: async () => find().element.stop(),
      respond: async (id, answer) => (await find().conversation?.session?.respond(id, answer)) ?? false,
      async newSession() {
        const chat = find();
        // This loads the conversation, if nothing has yet.
        await chat.element.stop();
        await chat.conversation?.startNew();
      },
    };
  }, [name, enclosing]);
  return useMemo(() => {
    const isRunning = !!state?.runs.some(({ status }) => status === 'running' || status === 'queued');
    return { ...empty, ...state, isRunning, session, ...actions };
  }, [state, session, actions]);
}
