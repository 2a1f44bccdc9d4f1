import { useEffect, useInsertionEffect, useRef, useState } from 'react';
import type { defineTool, Schema, Tool } from '../../sdk/index.js';
import type { JsonSchema } from '../../sdk/tools/definition.js';
import type { Chat } from './chat.js';
import type { PageContext } from './merge-contexts.js';
import { useChat } from './page-chats.js';
import type { ChatChoice } from './props.js';
import { Registrations } from './registration.js';

// These use `useEffect`, which stays in force while Suspense hides a component. A layout effect would not.

type Absent = false | null | undefined;
type Definition<Input extends Schema> = Parameters<typeof defineTool<Input>>[0];

/** Gives the agent a tool while this component is mounted, or none for `false`. Its functions see the latest render. */
export function useTool<const Input extends Schema = JsonSchema>(
  tool: Definition<Input> | Absent,
  options: ChatChoice = {},
): void {
  const chat = useChat(options.chat);
  useTools(chat, [tool]);
}

/** Tells the model what this component shows. With `loading`, tools and the model wait until it is false again. */
export function usePageContext(value: PageContext, options: ChatChoice & { loading?: boolean } = {}): void {
  const chat = useChat(options.chat);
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

export function useLoading(chat: Chat | undefined, isLoading: boolean | undefined) {
  useEffect(() => {
    if (!chat || !isLoading) return;
    const claim = {};
    chat.readiness.loading.add(claim);
    return () => void chat.readiness.loading.delete(claim);
  }, [chat, isLoading]);
}
