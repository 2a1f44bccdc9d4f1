import { createContext, useContext, useEffect, useSyncExternalStore } from 'react';
import { AgentError } from '../../sdk/base/errors.js';
import { Listeners } from '../../sdk/base/waiting.js';
import type { Chat } from './chat.js';

/** The chats that are on the page. Only a connected element adds to it, so on a server it stays empty. */
const chats = new Set<Chat>();
const changes = new Listeners<void>();

const nameOne = 'The page has several <AgentChat>s, so give the hook { chat: name }.';

/** Gives the children of an `<AgentChat>` its chat. */
export const EnclosingChat = createContext<Chat | undefined>(undefined);

/** Call it when a chat's element joins or leaves the page, and when its name changes. */
export function setOnPage(chat: Chat, isOnPage: boolean) {
  if (isOnPage) chats.add(chat);
  else chats.delete(chat);
  changes.emit();
}

/** Gives null among several that all have names, since a guess could give a tool to the wrong agent. */
function findChat(name: string | undefined, enclosing: Chat | undefined): Chat | null | undefined {
  const all = [...chats];
  if (name) return all.find((chat) => chat.name === name);
  if (enclosing) return chats.has(enclosing) ? enclosing : undefined;
  return all.length < 2 ? all[0] : (all.find((chat) => !chat.name) ?? null);
}

/** The chat that a hook is for, while it is on the page. */
export function useChat(name: string | undefined): Chat | undefined {
  const enclosing = useContext(EnclosingChat);
  const find = () => findChat(name, enclosing);
  const chat = useSyncExternalStore(changes.subscribe, find, () => undefined);
  useEffect(() => {
    if (chat === null) console.error(`agent-chat: ${nameOne}`);
  }, [chat]);
  return chat ?? undefined;
}

/** The chat that an action is for. Throws `no_chat` if the page has none. */
export function requireChat(name: string | undefined, enclosing: Chat | undefined): Chat {
  const chat = findChat(name, enclosing);
  if (chat) return chat;
  const missing = `The page has no <AgentChat${name ? ` name="${name}"` : ''}>.`;
  throw new AgentError('no_chat', chat === null ? nameOne : missing);
}
