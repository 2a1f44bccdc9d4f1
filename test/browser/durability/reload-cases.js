import { setTimeout as pause } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, planIn, planThenAnswer, step, test } from './fixtures.js';

export function reloadCases() {
  test('50 reloads at random moments repeat no write and lose none', async ({ site, ledger, visitor }) => {
    test.setTimeout(400_000);
    ledger.latencyMs = 70;
    const each = (job) => `for (const item of ['a', 'b']) await pay({ what: '${job} ' + item });`;
    site.provider.script(
      planThenAnswer((job) => [
        step('look'),
        each(job),
        step('mail', `${job} c`),
        step('refund', `${job} d`),
        step('pay', `${job} e`),
      ]),
    );
    const writes = () => ledger.effects('pay', 'mail', 'refund');
    const tab = await visitor.openTab();
    const jobs = [];

    /** Answers truthfully whatever is pending, and says whether the last run is over. */
    const attend = async () => {
      const { runs, pending } = await tab.state();
      for (const { id, kind, args } of pending) {
        await tab.respond(
          id,
          kind === 'approval' ? 'approve' : writes().includes(args.what) ? 'happened' : 'run-again',
        );
      }
      return !/queued|running|waiting/.test(runs.at(-1)?.status);
    };
    for (const delayMs of fc.sample(fc.noBias(fc.integer({ min: 0, max: 300 })), { seed: 7, numRuns: 50 })) {
      if (await attend()) {
        jobs.push(`job${jobs.length}`);
        await tab.send(jobs.at(-1));
        await tab.until(({ runs }) => runs.length === jobs.length);
      }
      await pause(delayMs);
      await tab.reload();
    }
    await expect.poll(attend, { intervals: [100], timeout: 60_000 }).toBe(true);

    const { runs } = await tab.state();
    expect(writes()).toEqual(jobs.flatMap((job) => [...'abcde'].map((letter) => `${job} ${letter}`)));
    expect(runs.map((run) => [run.input, run.text, planIn(run).done])).toEqual(
      jobs.map((job) => [job, 'Done.', 5]),
    );
  });

  test('a reload during a write is settled by reconcile, and without one by the visitor', async ({
    site,
    ledger,
    visitor,
  }) => {
    site.provider.script(planThenAnswer(() => [step('look'), step('pay'), step('mail')]));
    const tab = await visitor.openTab();
    const order = ['look', 'pay', 'mail'];
    for (const tool of order) ledger.hold(tool);
    await tab.send('Go');
    for (const tool of order) {
      await expect.poll(() => ledger.effects(tool).length).toBe(1);
      await tab.reload();
    }
    const card = await tab.pending('unknown-outcome');
    expect(card.tool).toBe('mail');
    await tab.respond(card.id, 'happened');
    expect(planIn(await tab.ended()).steps.map(({ result }) => result)).toEqual(['look', 'pay', null]);
    expect(ledger.effects(...order)).toEqual(['look', 'look', 'pay', 'mail']);
    expect(site.provider.requests).toHaveLength(2);
  });

  test('a reload in the middle of an approved batch asks nothing again and repeats nothing', async ({
    site,
    ledger,
    visitor,
  }) => {
    const each = (list) => `for (const what of ${JSON.stringify(list)}) await refund({ what });`;
    site.provider.script(planThenAnswer(() => [each(['a', 'b']), step('pay', 'c'), each(['d', 'e'])]));
    const tab = await visitor.openTab();
    ledger.hold('pay');
    await tab.send('Go');
    await tab.respond((await tab.pending('approval')).id, 'approve');
    await expect.poll(() => ledger.calls.length).toBe(3);
    await tab.reload();

    expect(planIn(await tab.ended()).done).toBe(3);
    expect(ledger.effects('refund', 'pay')).toEqual([...'abcde']);
    expect(site.provider.requests).toHaveLength(2);
  });

  test('Stop survives a reload', async ({ site, ledger, visitor }) => {
    site.provider.script(planThenAnswer(() => [step('look'), step('pay')]));
    const tab = await visitor.openTab();
    ledger.hold('look');
    await tab.send('Go');
    await expect.poll(() => ledger.calls.length).toBe(1);
    await tab.page.evaluate(() => window.session.stop());
    await tab.reload();
    await pause(500);
    expect([(await tab.ended()).status, ledger.calls.length, site.provider.requests.length]).toEqual([
      'stopped',
      1,
      1,
    ]);
  });
}
