import { toOtlp, traceSession } from 'agent-chat/inspector';
import { expect, test } from 'vitest';
import { call, start, tool } from '../../sdk/support.js';
import { forgedLogs } from './forged-logs.js';
import { all } from './support.js';

test('a trace has the page context that the model was sent, at Send and after each change', async () => {
  let order = 'A-1';
  const open = tool('open', 'read', () => {
    order = 'B-2';
  });
  const { session, model } = await start([call('open'), 'Opened.'], {
    tools: [open],
    context: () => ({ order }),
  });
  await session.send('Open the next');
  const [run] = traceSession(await session.export()).runs;
  const told = all(run).flatMap(({ kind, context }) => (kind === 'model' ? context : []));
  expect(run.context).toEqual({ order: 'A-1' });
  expect(told).toEqual(['Page: {"order":"A-1"}', expect.stringContaining('to: {"order":"B-2"}')]);
  for (const [index, { messages }] of model.requests.entries())
    expect(messages.at(-1).content).toContain(`<status>\n${told[index]}\n`);
});

test('comments, reports and the page context are in a trace, and never in its OTLP', async () => {
  const { session } = await start(['First.', 'Second.'], { context: 'secret page' });
  const { id } = await session.send('Go');
  await session.rate(id, 'down', 'secret comment');
  await session.report('secret report');
  await session.regenerate(id);
  const trace = traceSession(await session.export());
  expect(trace.runs[0]).toMatchObject({
    replaced: true,
    rating: 'down',
    ratingComment: 'secret comment',
    context: 'secret page',
  });
  expect(trace.reports).toEqual([{ runId: id, comment: 'secret report', createdAt: expect.any(Number) }]);
  expect(JSON.stringify(toOtlp(trace))).not.toContain('secret');
  expect(JSON.stringify(toOtlp(trace, { content: true }))).toMatch(/^(?!.*secret).*First\./);
});

test('a real log with any few changes is traced, unless it claims a newer format', () => {
  let whole = 0;
  for (const data of forgedLogs(1000, 1)) {
    if (data.records.some((record) => record?.type === 'format' && record.version > 2)) {
      expect(() => traceSession(data)).toThrow(expect.objectContaining({ code: 'newer_format' }));
      continue;
    }
    const trace = traceSession(data);
    const { spans } = toOtlp(trace, { content: true }).resourceSpans[0].scopeSpans[0];
    expect(spans.length).toBeGreaterThanOrEqual(trace.runs.flatMap(all).length);
    if (!trace.damagedRecords) whole++;
  }
  // Most changes get past the check of shapes, and so reach the fold.
  expect(whole).toBeGreaterThan(500);
});
