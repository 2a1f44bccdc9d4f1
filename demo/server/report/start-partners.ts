import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { AgentSettings } from 'agent-chat';
import { SignJWT } from 'jose';
import type { Partners } from '../../report/partners.js';
import { carrierServer } from './carrier.js';
import { complianceServer, type Reviews } from './compliance.js';

export interface RunningPartners {
  origins: string[];
  reviews: Reviews;
  /** With a fresh token. The demo has no sign-in, so everyone is the same visitor. */
  forVisitor(isTouring: boolean): Promise<Partners>;
}

async function serve(handler: (request: Request) => Response | Promise<Response>): Promise<string> {
  const server = createServer(getRequestListener(handler)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Starts the weekly report's MCP and A2A servers, each on a free loopback port of its own. */
export async function startPartners(
  siteOrigins: string[],
  settings: AgentSettings,
): Promise<RunningPartners> {
  const jwt = { secret: randomBytes(32).toString('hex'), audience: 'compliance' };
  const reviews = { started: 0, running: 0 };
  const carrier = await serve(carrierServer(siteOrigins));
  const complianceOn = (route: string) =>
    serve(
      complianceServer({ ...settings, endpoint: `${siteOrigins[0]}${route}` }, jwt, siteOrigins, reviews),
    );
  const compliance = await complianceOn('/api/agent');
  const tourCompliance = await complianceOn('/api/tour');
  const sign = () =>
    new SignJWT({ sub: 'demo-visitor', aud: jwt.audience })
      .setProtectedHeader({ alg: 'HS256' })
      .setExpirationTime('12h')
      .sign(Buffer.from(jwt.secret));
  return {
    origins: [carrier, compliance, tourCompliance],
    reviews,
    forVisitor: async (isTouring) => ({
      carrierUrl: `${carrier}/mcp`,
      complianceUrl: isTouring ? tourCompliance : compliance,
      token: await sign(),
    }),
  };
}
