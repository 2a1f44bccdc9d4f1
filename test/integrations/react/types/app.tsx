import 'agent-chat/types/react';
import { createAgent, type RunResult } from 'agent-chat';
import { AgentChat, type CardProps, usePageContext, useSession, useTool } from 'agent-chat/react';
import type { AgentChat as AgentChatElement } from 'agent-chat/widget';
import { memo, useRef } from 'react';
import { expectTypeOf } from 'vitest';
import * as z from 'zod';

const about = { name: 'refund', description: 'Refund an order.' };
const Refund = memo(({ args }: CardProps<{ id: string }>) => <b>{args.id}</b>);

export function Tools({ mayRefund }: { mayRefund: boolean }) {
  useTool(
    {
      ...about,
      inputSchema: z.object({ id: z.string(), day: z.date() }),
      describe: (args) => `${expectTypeOf(args).toEqualTypeOf<{ id: string; day: Date }>()}`,
      execute: async ({ day }) => ({ day, cents: 100 }),
      // Components get what is stored, which is JSON.
      card: ({ args }) => `${expectTypeOf(args).toEqualTypeOf<{ id: string; day: string }>()}`,
      result: ({ result }) => `${expectTypeOf(result).toEqualTypeOf<{ day: string; cents: number }>()}`,
    },
    { enabled: mayRefund },
  );
  useTool(
    {
      ...about,
      inputSchema: {
        type: 'object',
        properties: { id: { type: 'string' }, kind: { enum: ['full', 'part'] } },
        required: ['id'],
      },
      execute({ id, kind }, { signal }) {
        expectTypeOf(id).toEqualTypeOf<string>();
        expectTypeOf(kind).toEqualTypeOf<'full' | 'part' | undefined>();
        return fetch('/refunds', { signal });
      },
      card: Refund,
      result: ({ result }) => `${expectTypeOf(result).toBeAny()}`,
    },
    { chat: 'sales' },
  );
  useTool(
    mayRefund
      ? {
          ...about,
          inputSchema: z.object({ id: z.string() }),
          execute: ({ id }) => expectTypeOf(id).toBeString(),
        }
      : undefined,
  );
  useTool(mayRefund && { ...about, execute: ({ anything }) => anything });
  // @ts-expect-error: the schema has no such argument
  useTool({ ...about, inputSchema: z.object({ id: z.string() }), execute: ({ total }) => total });
  // @ts-expect-error: the card is for other arguments
  useTool({ ...about, inputSchema: z.object({ id: z.number() }), execute() {}, card: Refund });
  // @ts-expect-error: a tool needs a description
  useTool({ name: 'refund', execute() {} });
  usePageContext(mayRefund && { selected: [1] }, { loading: true });
  expectTypeOf(useSession().send).returns.resolves.toEqualTypeOf<RunResult>();
  return null;
}

export function Chats() {
  const chat = useRef<AgentChatElement>(null);
  return (
    <>
      <AgentChat
        ref={chat}
        endpoint={() => '/api/agent'}
        maxToolCalls={5}
        style={{ '--agent-chat-accent': 'teal' }}
        tools={[false, { ...about, execute() {} }]}
        views={{ refund: { card: Refund } }}
        navigate={(url) => expectTypeOf(url).toEqualTypeOf<string>()}
        classifyError={(error) => error.status === 422 && 'refused'}
        onRunEnd={({ status }) => expectTypeOf(status).toEqualTypeOf<RunResult['status']>()}
        onBatchEnd={({ writes }) => writes.map(({ tool }) => tool)}
      />
      <AgentChat agent={createAgent({ endpoint: '/api/agent' })} />
      <AgentChat sync reports={false} onReport={({ comment }) => comment?.trim()} />
      <agent-chat sync="/api/sessions" reports="false" onagent-report={({ detail }) => detail.sessionId} />
      {/* @ts-expect-error: no such mode */}
      <AgentChat mode="popup" />
      {/* @ts-expect-error: no such event */}
      <AgentChat onRunFinish={() => {}} />
      <agent-chat mode="floating" onagent-run-end={({ detail }) => detail.status} />
      {/* @ts-expect-error: the plain tag is typed too */}
      <agent-chat mode="popup" />
      {/* @ts-expect-error: and so are its events */}
      <agent-chat onagent-run-end={({ detail }) => detail.nonsense} />
    </>
  );
}
