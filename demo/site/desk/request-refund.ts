import { defineWorkflow, type ToolContext, ToolError } from 'agent-chat';
import * as z from 'zod/mini';
import { type Case, type CaseRequest, type Claim, longestText, type Refund } from '../../desk/records.js';
import { admitCase, claimName, ownOrder, type Quote, quoteRefund, type Refusal } from '../../desk/rules.js';
import { exactMoney } from '../format.js';
import { type DeskClient, DeskRefusal } from './desk-client.js';
import { itemsPrompt, kindPrompt, kinds } from './step-prompts.js';
import { approvalCard } from './supervisor-approver.js';

type Kind = (typeof kinds)[number];

/** Each step's result. A step that was left out has none. */
interface Results {
  kind?: Kind;
  order?: { items: string[] } | Refusal;
  items?: { items: string[] };
  policy?: Quote | { orderId: string } | Refusal;
  refund?: Refund;
  ticket?: Case;
}

const namesOf = ({ order }: Results) => (order && 'items' in order ? order.items : []);
const quoteOf = ({ policy }: Results) => (policy && 'amountCents' in policy ? policy : undefined);
const refusalOf = ({ order, policy }: Results) =>
  [order, policy].find((result): result is Refusal => result !== undefined && 'refused' in result);

/** The items that the model named, spelled as the order spells them. The rules refuse any that it lacks. */
function itemsOf(results: Results) {
  const spell = (name: string) =>
    namesOf(results).find((known) => known.toLowerCase() === name.trim().toLowerCase()) ?? name;
  return results.items && { items: results.items.items.map(spell) };
}

function claimOf(results: Results): Claim {
  const { orderId, items, amountCents } = quoteOf(results) as Quote;
  return { orderId, items, amountCents };
}

/** The model says what is wanted and for which items. Whether, how much and on whose word are all code. */
export const requestRefund = (desk: DeskClient) =>
  defineWorkflow({
    name: 'requestRefund',
    title: 'Handle your request',
    description: 'Handle a refund, exchange or complaint for one order. request: the customer’s own words.',
    inputSchema: z.strictObject({
      orderId: z.string().check(z.maxLength(40)),
      request: z.string().check(z.trim(), z.minLength(1), z.maxLength(longestText)),
    }),
    needsSource: ['orderId'],
    steps: [
      {
        name: 'kind',
        title: 'Understand the request',
        prompt: ({ input }) => kindPrompt(input.request),
        classify: kinds,
      },
      {
        name: 'order',
        title: 'Find your order',
        effect: 'read',
        retries: 2,
        args: ({ input }) => ({ orderId: input.orderId }),
        async execute({ orderId }, { signal }) {
          const { orders, customer } = await desk.account({ signal });
          const order = ownOrder(orders, orderId, customer.id);
          return 'refused' in order ? order : { items: order.items.map((item) => item.name) };
        },
      },
      {
        name: 'items',
        title: 'Pick out the items',
        when: ({ results }) => results.kind === 'partial' && namesOf(results).length > 1,
        prompt: ({ input, results }) => itemsPrompt(input.request, namesOf(results)),
        extract: z.object({ items: z.array(z.string()).check(z.maxLength(20)) }),
      },
      {
        name: 'policy',
        title: 'Check the refund policy',
        when: ({ results }) => !refusalOf(results),
        effect: 'read',
        retries: 2,
        args: ({ input, results }) => ({ orderId: input.orderId, kind: results.kind, ...itemsOf(results) }),
        async execute(asked: { orderId: string; kind: Kind; items?: string[] }, { signal }) {
          const { orders, customer, today } = await desk.account({ signal });
          const asking = { customerId: customer.id, today };
          const { orderId, kind } = asked;
          if (kind === 'exchange' || kind === 'complaint')
            return admitCase(orders, { orderId, kind }, asking);
          return quoteRefund(orders, asked, asking);
        },
      },
      {
        name: 'supervisor',
        title: 'Ask a supervisor',
        when: ({ results }) => quoteOf(results)?.needsSupervisor === true,
        by: 'outside',
        approve: ({ results }) => `Refund ${claimName(claimOf(results))}`,
        args: ({ input, results }) => approvalCard(results.policy, input.request),
      },
      {
        name: 'refund',
        title: 'Pay the refund',
        needsApproval: false,
        when: ({ results }) => quoteOf(results) !== undefined,
        args: ({ results }) => claimOf(results),
        describe: (claim: Claim) => `Refund ${claimName(claim)}`,
        execute: (claim: Claim, context) => pay(desk, claim, context),
        async reconcile(_claim, { idempotencyKey, signal }) {
          const result = await desk.findRefund(idempotencyKey, { signal });
          return result ? { status: 'done', result } : { status: 'not-done' };
        },
      },
      {
        name: 'notify',
        title: 'Send your confirmation',
        when: ({ results }) => results.refund !== undefined,
        effect: 'idempotent',
        needsApproval: false,
        args: ({ results }) => ({ refundId: results.refund.id }),
        // The money has gone by now. A failure here would end the workflow and read as a failed refund.
        execute: ({ refundId }, { signal }) =>
          desk.notify(refundId, { signal }).catch(() => ({ sent: false })),
      },
      {
        name: 'ticket',
        title: 'Pass it to the support team',
        when: ({ results }) => !refusalOf(results) && !quoteOf(results),
        effect: 'idempotent',
        needsApproval: false,
        retries: 2,
        args: ({ input, results }) => ({ ...results.policy, kind: results.kind, request: input.request }),
        execute: (request: CaseRequest, context) => desk.openCase(request, context).catch(asToolError),
      },
    ],
    result: ({ results }) => outcomeOf(results),
  });

/** The facts for the model to word. */
function outcomeOf(results: Results) {
  const { refund, ticket } = results;
  if (refund) {
    const { id, orderId, items, amountCents } = refund;
    return { outcome: 'refunded', orderId, items, amount: exactMoney(amountCents), reference: id };
  }
  if (!ticket) return { outcome: 'refused', reason: refusalOf(results)?.message };
  return {
    outcome: `${ticket.kind} passed to support, no refund`,
    orderId: ticket.orderId,
    reference: ticket.id,
  };
}

/** When only the reply was lost, the key finds the receipt, and the customer is not left in doubt. */
async function pay(desk: DeskClient, claim: Claim, context: ToolContext): Promise<Refund> {
  try {
    return await desk.refund(claim, context);
  } catch (error) {
    if (error instanceof DeskRefusal) asToolError(error);
    const receipt = await desk.findRefund(context.idempotencyKey, context);
    if (receipt) return receipt;
    throw error;
  }
}

function asToolError(cause: unknown): never {
  throw cause instanceof DeskRefusal ? new ToolError(cause.message, { cause }) : cause;
}
