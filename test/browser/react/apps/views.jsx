import { AgentChat, useTool } from 'agent-chat/react';
import { createContext, memo, useContext, useState } from 'react';
import * as z from 'zod';
import { endpoint, note, useControls } from './controls.js';

const Currency = createContext('none');

function Refund({ args: { order, amount }, customer }) {
  const [presses, setPresses] = useState(0);
  const currency = useContext(Currency);
  if (amount === 13) throw new Error('Unlucky.');
  return (
    <div className="refund">
      <b>
        {currency}
        {amount}
      </b>{' '}
      back to {customer} for {order}{' '}
      <button type="button" onClick={() => setPresses(presses + 1)}>
        Pressed {presses}
      </button>
    </div>
  );
}

const Order = memo(({ result }) => {
  if (result.id === 'broken') throw new Error('Broken.');
  return (
    <p className="refund">
      Order {result.id} in {useContext(Currency)}
    </p>
  );
});

function Refunds({ customer }) {
  useTool({
    name: 'refund',
    description: 'Refund an order.',
    inputSchema: z.object({ order: z.string(), amount: z.number() }),
    editable: ['amount'],
    tags: ['irreversible'],
    execute: (args) => note(args),
    card: (call) => <Refund {...call} customer={customer} />,
    result: ({ args }) => `Sent ${args.amount} to ${customer}`,
  });
  return null;
}

export function Viewing() {
  const { customer, hasRefunds, theme } = useControls({ customer: 'Ada', hasRefunds: true });
  return (
    <Currency.Provider value="€">
      <h1>Refunds</h1>
      {hasRefunds && <Refunds customer={customer} />}
      <AgentChat
        endpoint={endpoint}
        theme={theme}
        tools={['getOrder', 'getNote'].map((name) => ({
          name,
          description: 'Get.',
          effect: 'read',
          execute: ({ id }) => ({ id }),
        }))}
        renderers={{ getNote: ({ result }) => `Note ${result.id}` }}
        views={{ getOrder: { result: Order } }}
      />
    </Currency.Provider>
  );
}
