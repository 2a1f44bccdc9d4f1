'use client';

export { AgentChat } from './agent-chat.js';
export { usePageContext, useTool } from './hooks.js';
export type { AgentChatProps, CardProps, ResultProps } from './props.js';
export { type ShownSession, useSession } from './use-session.js';
