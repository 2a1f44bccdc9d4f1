// The names that samples in the docs use without declaring them.
import type * as sdk from 'agent-chat';
import type * as inspector from 'agent-chat/inspector';
import type * as server from 'agent-chat/proxy';
import type { AgentChat } from 'agent-chat/widget';

// biome-ignore lint/suspicious/noExplicitAny: the reader's own code can be anything
type Yours = any;

declare global {
  // Ours, as an earlier sample made them.
  const agent: sdk.Agent;
  const chat: AgentChat;
  const session: sdk.Session;
  const createProxy: typeof server.createProxy;
  const defineKnowledge: typeof import('agent-chat/knowledge').defineKnowledge;
  const options: server.ProxyOptions;
  const proxy: server.ProxyHandler;
  const trace: inspector.Trace;

  // The reader's, in a type of ours.
  const tools: sdk.Tool[];
  const findCustomer: sdk.Tool;
  const listLeads: sdk.Tool;
  const refundOrder: sdk.Tool;
  const inputSchema: sdk.Schema;
  const execute: NonNullable<sdk.Tool['execute']>;
  const journal: sdk.Journal;
  const myJournal: sdk.Journal;

  // The reader's own.
  const api: Yours;
  const app: Yours;
  const plans: Yours;
  const sessions: Yours;
  const warehouse: Yours;
  const id: string;
  const issuer: string;
  const jwksUrl: string;
  const url: string;
  const signal: AbortSignal;
  function getToken(options?: object): Promise<string>;
  function render(state: sdk.SessionState): void;
}
