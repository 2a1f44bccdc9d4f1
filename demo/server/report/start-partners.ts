import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { AgentSettings } from 'agent-chat';
import { jwtVerify, SignJWT } from 'jose';
import type { Partners } from '../../report/partners.js';
import { carrierServer } from './carrier.js';
import { complianceServer, type Reviews, type Visitor } from './compliance.js';

interface RunningPartners {
  origins: string[];
  reviews: Reviews;
  /** With a fresh token that names the visitor. */
  forVisitor(visitor: Visitor): Promise<Partners>;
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
  const secret = randomBytes(32);
  const audience = 'compliance';
  const sign = (visitor: Visitor) =>
    new SignJWT({ visitor, aud: audience })
      .setProtectedHeader({ alg: 'HS256' })
      .setExpirationTime('1h')
      .sign(secret);
  async function verify(request: Request) {
    const token = request.headers.get('authorization')?.replace(/^Bearer /, '') ?? '';
    const verified = await jwtVerify<{ visitor: Visitor }>(token, secret, { audience }).catch(
      () => undefined,
    );
    return verified?.payload.visitor;
  }

  const reviews = { started: 0, running: 0 };
  const carrier = await serve(carrierServer(siteOrigins));
  const compliance = await serve(complianceServer(settings, verify, siteOrigins, reviews));
  return {
    origins: [carrier, compliance],
    reviews,
    forVisitor: async (visitor) => ({
      carrierUrl: `${carrier}/mcp`,
      complianceUrl: compliance,
      token: await sign(visitor),
    }),
  };
}
