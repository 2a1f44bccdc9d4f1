// Sends fixed requests to a running demo, with the dashboard's own tools, and prints what was called and answered.
import { parseArgs } from 'node:util';
import { createAgent } from 'agent-chat';
import { instructions, pageContext } from '../build/site/assistant.js';
import { createDashboardView } from '../build/site/dashboard-view.js';
import { createSalesStore } from '../build/site/data/sales-store.js';
import { createSalesTools } from '../build/site/tools/sales-tools.js';
import { conversations } from './requests.mjs';

const usage = `Usage: node demo/evaluate/run.mjs <the address that npm start printed> [--set tuning|held-out] [--only <text>]`;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { set: { type: 'string' }, only: { type: 'string', multiple: true } },
});
const [address] = positionals;
if (!URL.canParse(address) || (values.set && !conversations[values.set])) {
  console.error(usage);
  process.exit(2);
}

const demo = await (await fetch(new URL('/api/demo', address))).json();
console.log(`Model: ${demo.model} (${demo.source})`);

/** A fresh dashboard, on which every approval is granted and a page opens at once. */
async function openSession() {
  const store = createSalesStore();
  const view = createDashboardView();
  const agent = createAgent({
    endpoint: new URL('/api/agent', address).href,
    instructions,
    context: () => pageContext(store, view),
    tools: createSalesTools(store, view),
    navigate: () => {},
    factCheck: true,
    ...demo.agent,
  });
  agent.on('tool-end', ({ tool, args, status, result, error }) => {
    console.log(
      `  ${tool} ${JSON.stringify(args)}\n    ${status}: ${error?.message ?? JSON.stringify(result)}`,
    );
  });
  const session = await agent.newSession();
  session.subscribe(({ pending }) => {
    for (const { id, kind } of pending) session.respond(id, kind === 'approval' ? 'approve' : 'skip');
  });
  return { agent, session };
}

for (const [set, list] of Object.entries(conversations)) {
  if (values.set && values.set !== set) continue;
  for (const requests of list) {
    if (values.only && !values.only.some((text) => requests[0].includes(text))) continue;
    const { agent, session } = await openSession();
    for (const request of requests) {
      console.log(`\n[${set}] ${request}`);
      const { status, reason, error, text, usage, unsupported = [] } = await session.send(request);
      const steps = session.state.runs.at(-1).parts.flatMap((part) => part.plan?.steps ?? []);
      for (const step of steps)
        console.log(`  step ${step.id} "${step.title}": ${step.status} ${step.error?.message ?? ''}`);
      console.log(text.replace(/^/gm, '  > '));
      if (unsupported.length)
        console.log(`  untraced: ${unsupported.map((figure) => figure.text).join(' | ')}`);
      const seconds = Math.round(usage.durationMs / 1000);
      const ending = [status, reason, error?.message].filter(Boolean).join(', ');
      console.log(
        `  ${ending}; ${usage.modelCalls} model calls, ${usage.toolCalls} tool calls, ${seconds} s`,
      );
    }
    agent.close();
  }
}
