import {
  createElement,
  type ForwardRefExoticComponent,
  forwardRef,
  type RefAttributes,
  useImperativeHandle,
  useState,
} from 'react';
import type { AgentChat as AgentChatElement } from '../../widget/index.js';
import { Chat } from './chat.js';
import { useLoading, useTools, useViews } from './hooks.js';
import { EnclosingChat, setOnPage } from './page-chats.js';
import type { AgentChatProps } from './props.js';
import { ViewList } from './view-list.js';

const isAttribute = (name: string) => /^(id|style|lang|dir|hidden|slot|(data|aria)-.*)$/.test(name);

/** The chat panel and its agent. The hooks find it from anywhere on the page. Its ref is the `<agent-chat>` element. */
export const AgentChat: ForwardRefExoticComponent<AgentChatProps & RefAttributes<AgentChatElement>> =
  forwardRef(function AgentChat({ children, className, views, loading, options, ...props }, ref) {
    const given = Object.entries(props).filter(([, value]) => value !== undefined);
    const attributes = Object.fromEntries(given.filter(([name]) => isAttribute(name)));
    const { tools = [], ...settings }: AgentChatProps = {
      ...options,
      ...Object.fromEntries(given.filter(([name]) => !isAttribute(name))),
    };
    const [chat] = useState(() => {
      const { mode, open, theme, name, heading, placeholder } = settings;
      const chat = new Chat({ mode, open, theme, name, heading, placeholder });
      chat.moves.subscribe((isOnPage) => setOnPage(chat, isOnPage));
      return chat;
    });
    useImperativeHandle(ref, () => chat.element, [chat]);
    useTools(chat, tools);
    useViews(chat, views);
    useLoading(chat, loading);

    return createElement(
      'agent-chat',
      {
        // The element reads these as it joins the page, before any effect. With no endpoint among them, one from a
        // server's HTML runs nothing until it has its rules and tools.
        ...chat.attributes,
        ...attributes,
        // React 18 writes `false` and `className` on a custom element as they are.
        open: chat.attributes.open || undefined,
        hidden: attributes.hidden || undefined,
        class: className,
        // The element may have restored `open` before hydration.
        suppressHydrationWarning: true,
        ref: (element: AgentChatElement | null) => {
          if (element) chat.update(element, settings);
        },
      },
      createElement(
        EnclosingChat.Provider,
        { value: chat },
        children,
        createElement(ViewList, { views: chat.views }),
      ),
      createElement(chat.readiness.RenderProbe),
    );
  });
