import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { deskRoutes } from '../../demo/server/desk/routes.ts';
import { createDeskClient } from '../../demo/site/desk/desk-client.ts';
import { listen } from '../proxy/harness.js';

/** The desk's backend on a loopback port, with a date that the test can move. */
export async function startDesk() {
  const clock = { today: '2025-06-10' };
  const app = new Hono();
  const address = await listen(getRequestListener(app.fetch));
  app.route(
    '/api/desk',
    deskRoutes([address], () => clock.today),
  );
  const desk = createDeskClient(address);
  const paid = async () =>
    (await desk.queue()).refunds.map(({ orderId, amountCents }) => [orderId, amountCents]);
  return { address, app, clock, desk, paid };
}
