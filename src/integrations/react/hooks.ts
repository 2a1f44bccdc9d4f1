import { useEffect, useInsertionEffect, useRef, useState } from 'react';
import type { Schema, Tool } from '../../sdk/index.js';
import type { JsonSchema } from '../../sdk/tools/definition.js';
import type { Chat } from './chat.js';
import type { PageContext } from './merge-contexts.js';
import { useChat } from './page-chats.js';
import type { AgentChatProps, ChatChoice } from './props.js';
import { Registrations } from './registration.js';
import type { ToolDefinition } from './tool-types.js';

// These use `useEffect`, which stays in force while Suspense hides a component. A layout effect would not.

type Absent = false | null | undefined;

interface ToolOptions extends ChatChoice {
  /** If it is given at all, the tool is registered only while it is true. */
  enabled?: boolean | null | undefined;
}

/** Gives the agent a tool while this component is mounted, or none for `false`. Its functions see the latest render. */
export function useTool<const Input extends Schema = JsonSchema, Result = unknown>(
  tool: ToolDefinition<Input, Result> | Absent,
  options: ToolOptions = {},
): void {
  const chat = useMountedChat(options.chat);
  // `enabled: user?.isAdmin` is undefined until the user is known, which must not offer the tool.
  const given = !('enabled' in options) || options.enabled ? tool : undefined;
  const { result, card, ...definition } = given || {};
  useTools(chat, [given && (definition as Tool)]);
  useViews(chat, given && (result || card) ? { [given.name]: { result, card } } : undefined);
}

/** Tells the model what this component shows. With `loading`, tools and the model wait until it is false again. */
export function usePageContext(value: PageContext, options: ChatChoice & { loading?: boolean } = {}): void {
  const chat = useMountedChat(options.chat);
  const context = useRef(value);
  useInsertionEffect(() => {
    context.current = value;
  });
  useEffect(() => {
    chat?.contexts.add(context);
    return () => void chat?.contexts.delete(context);
  }, [chat]);
  useLoading(chat, options.loading);
}

function useMountedChat(name: string | undefined) {
  const chat = useChat(name);
  useEffect(() => chat?.readiness.noteMount(), [chat]);
  return chat;
}

export function useTools(chat: Chat | undefined, tools: readonly (Tool | Absent)[]) {
  const [registrations] = useState(() => new Registrations());
  useEffect(() => chat && (() => registrations.clear()), [chat, registrations]);
  useEffect(() => {
    if (chat)
      registrations.update(
        chat.element,
        tools.filter((tool) => !!tool),
      );
  });
}

export function useViews(chat: Chat | undefined, views: AgentChatProps['views']) {
  const source = useRef(undefined);
  useEffect(() => chat && (() => chat.views.set(source, undefined)), [chat]);
  useEffect(() => chat?.views.set(source, views), [chat, views]);
}

export function useLoading(chat: Chat | undefined, isLoading: boolean | undefined) {
  useEffect(() => {
    if (!chat || !isLoading) return;
    const claim = {};
    chat.readiness.loading.add(claim);
    return () => void chat.readiness.loading.delete(claim);
  }, [chat, isLoading]);
}
