import { expect } from '../../../support/fixtures.js';
import { call } from '../../../support/plans.js';
import { accent, openReports, pixelsOf, report } from '../../../support/reports.js';

async function show(world, reply) {
  await openReports(world);
  await report(world, reply);
}

const chart = (reply) => async (world) => {
  await show(world, reply);
  await expect.poll(() => pixelsOf(world.chat.log.locator('canvas'), accent)).toBeGreaterThan(50);
};

export const lineChart = chart(call('salesByMonth'));
export const barChart = chart(call('salesByProduct', { type: 'bar' }));
export const pieChart = chart(call('salesByProduct', { type: 'pie' }));

export async function chartAsTable(world) {
  await show(world, call('salesByMonth'));
  await world.chat.button('Show table').click();
}

export async function resultTable(world) {
  await show(world, call('listOrders'));
  await expect(world.chat.log.getByRole('table')).toBeVisible();
}
