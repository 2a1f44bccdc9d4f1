import { createAgent } from '../../dist/sdk/index.js';
import { scriptedModel } from '../../dist/sdk/testing/index.js';
import { tools } from './shop-tools.js';

/** Plays exchanges through the real engine, granting every approval, and gives the records that it stored. */
export async function writeSession(exchanges) {
  const replies = exchanges.flatMap((exchange) => exchange.replies).values();
  const model = scriptedModel(() => replies.next().value, { chunkSize: 1000 });
  const agent = createAgent({ model, tools });
  const session = await agent.newSession();
  session.subscribe(({ pending: [item] }) => item && session.approve(item.id));
  for (const { request, replies } of exchanges) {
    const { status, text, error } = await session.send(request);
    if (text !== replies.at(-1).text) throw new Error(`"${request}" ${status}: ${error?.message ?? text}`);
    model.requests.length = 0;
  }
  const { records } = await session.export();
  agent.close();
  const outcomes = records.filter(({ type }) => /^(call-ended|call-closed)$/.test(type));
  const failure = outcomes.find(({ status }) => status !== 'succeeded');
  if (failure) throw new Error(`A call did not succeed: ${JSON.stringify(failure)}`);
  return records;
}

/** The same session several times over, each copy with run ids of its own. */
export function repeatSession([format, ...records], times) {
  const copyOf = (record, copy) =>
    JSON.parse(JSON.stringify(record).replaceAll(record.run, `${copy}${record.run}`));
  const copies = Array.from({ length: times }, (_, copy) => records.map((record) => copyOf(record, copy)));
  return [format, ...copies.flat()];
}
