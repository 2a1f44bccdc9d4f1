import { defineSubAgent, defineTool, memoryJournal } from 'agent-chat';
import { pageTools } from 'agent-chat/page';
import { AgentChat, usePageContext, useTool } from 'agent-chat/react';
import { Suspense, useState } from 'react';
import * as z from 'zod';
import { endpoint, note, useControls } from './controls.js';

function Counter({ most, unit, day }) {
  const [count, setCount] = useState(0);
  useTool({
    name: 'add',
    description: 'Add to the count.',
    inputSchema: z.object({
      amount: z
        .number()
        .describe(unit)
        .refine((amount) => amount <= most, 'Too much.'),
      day: z.string().default(day),
      key: z.string().default(() => `${Math.random()}`),
    }),
    needsApproval: () => count >= 10,
    describe: ({ amount }) => `From ${count} to ${count + amount}`,
    execute({ amount, day }) {
      setCount(count + amount);
      return { was: count, day };
    },
  });
  usePageContext({ count });
  return <output>{count}</output>;
}

const never = new Promise(() => {});
function Suspend() {
  throw never;
}

/** Its journal is in memory, so that no wait for storage gives React the time to render. */
export function Counting() {
  const { hasChat, hasCounter, isSuspended, ...props } = useControls({
    hasChat: true,
    hasCounter: true,
    most: 100,
    unit: 'Apples',
    day: '2027-01-01',
  });
  return (
    <>
      <Suspense fallback="Suspended">
        {hasCounter && <Counter {...props} />}
        {isSuspended && <Suspend />}
      </Suspense>
      {hasChat && (
        <AgentChat endpoint={endpoint} journal={memoryJournal()} onToolsChange={() => note('tools')} />
      )}
    </>
  );
}

const reader = (name, execute = () => name) => ({ name, description: 'Read.', effect: 'read', execute });

function Reader({ name, chat, context, isOn = true }) {
  useTool(isOn && reader(name), { chat });
  usePageContext(context, { chat });
  return null;
}

export function Everywhere() {
  const { isOn, context, word } = useControls({ isOn: true, context: { row: 1 }, word: 'first' });
  useTool(reader('parent'));
  useTool(reader('enabled'), { enabled: isOn || undefined });
  return (
    <>
      <Reader name="before" context={context} />
      <AgentChat
        endpoint={endpoint}
        context={() => ({ user: 'Ada' })}
        tools={[reader('listed', () => word), isOn && reader('optional')]}
        onToolsChange={() => note('tools')}
      >
        <Reader name="child" isOn={isOn} />
        <p slot="footer">Our footer</p>
      </AgentChat>
      <Reader name="after" context={isOn && { tab: 'orders' }} />
    </>
  );
}

export function Several() {
  const { hasStray } = useControls({});
  return (
    <>
      <Reader name="forSales" chat="sales" />
      {hasStray && <Reader name="stray" />}
      <AgentChat endpoint={endpoint} name="sales" />
      <AgentChat endpoint={endpoint} name="support">
        <Reader name="forSupport" />
      </AgentChat>
    </>
  );
}

export function Sharing() {
  useControls({});
  const pay = defineTool({
    name: 'pay',
    description: 'Pay.',
    needsApproval: false,
    execute: () => note('paid'),
  });
  useTool(pay);
  useTool(defineSubAgent({ name: 'clerk', description: 'A clerk.', instructions: 'Pay.', tools: [pay] }));
  return <AgentChat endpoint={endpoint} />;
}

export function Form() {
  const [name, setName] = useState('');
  return (
    <>
      <input aria-label="Customer" value={name} onChange={({ target }) => setName(target.value)} />
      <button type="button" onClick={() => note(name)}>
        Save
      </button>
      <AgentChat endpoint={endpoint} tools={pageTools()} onToolsChange={() => note('tools')} />
    </>
  );
}
