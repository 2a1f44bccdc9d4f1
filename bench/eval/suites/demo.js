// The sales dashboard, with its own tools and instructions, asked in English and Chinese.
import { randomUUID } from 'node:crypto';
import * as z from 'zod/mini';
import { instructions, pageContext } from '../../../demo/build/site/assistant.js';
import { createDashboardView } from '../../../demo/build/site/dashboard-view.js';
import { createSalesStore } from '../../../demo/build/site/data/sales-store.js';
import { createSalesTools } from '../../../demo/build/site/tools/sales-tools.js';
import { describeToday } from '../../../dist/sdk/kernel/turn/prompt/calendar.js';
import { createJudge } from './demo-judge.js';
import { requests } from './demo-requests.js';

export function demoCases({ part }) {
  return Object.entries(requests[part]).flatMap(([steps, list]) =>
    list.map(([request, isRight], index) => ({
      name: `demo ${steps} ${index + 1} ${/\p{Script=Han}/u.test(request) ? 'zh' : 'en'}`,
      group: `Demo ${steps}-step`,
      isMultiStep: steps === 'multi',
      start: (side) => start(side, request, isRight),
    })),
  );
}

function start(side, request, isRight) {
  const store = createSalesStore();
  const view = createDashboardView();
  const judge = createJudge(store, view);
  const context = pageContext(store, view);
  // Ours adds the date and the page by itself. The loop is told the same in its instructions.
  const status = `\n${describeToday(Date.now())}\nPage: ${JSON.stringify(context)}`;
  return {
    request,
    modelCalls: 8,
    instructions: side === 'ours' ? instructions : instructions + status,
    options: { context },
    tools: createSalesTools(store, view).map(forBothSides),
    isRight: (answer) => judge(answer, isRight),
  };
}

/** JSON Schema in place of zod, and pages that open at once. */
function forBothSides(tool) {
  const { $schema: _, ...inputSchema } = tool.inputSchema._zod
    ? z.toJSONSchema(tool.inputSchema)
    : tool.inputSchema;
  const execute = (args, { idempotencyKey = randomUUID() }) =>
    tool.execute(args, { idempotencyKey, navigate: (_url, result) => result });
  return { ...tool, inputSchema, execute };
}
