import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { Hono } from 'hono';
import { cors } from 'hono/cors';
import { dayNumber, localDay } from '../../site/data/calendar.js';
import { seededRandom } from '../../site/data/random.js';

/** The demo has no carrier, so its figure is drawn afresh for each day. */
function onTimeDelivery() {
  const random = seededRandom(dayNumber(localDay()));
  return { onTimeRate: `${(93 + random() * 6).toFixed(1)}%` };
}

function createServer(): McpServer {
  const server = new McpServer({ name: 'carrier', version: '1.0.0' });
  const about = {
    title: 'On-time delivery',
    description: "The carrier's on-time delivery rate over the last 7 days.",
    annotations: { readOnlyHint: true },
  };
  server.registerTool('onTimeDelivery', about, () => ({
    content: [{ type: 'text', text: JSON.stringify(onTimeDelivery()) }],
  }));
  return server;
}

/** The carrier's MCP server, on the official SDK. */
export function carrierServer(allowedOrigins: string[]): (request: Request) => Response | Promise<Response> {
  const handler = createMcpHandler(createServer);
  const app = new Hono();
  app.use(cors({ origin: allowedOrigins }));
  app.all('/mcp', (context) => {
    const origin = context.req.header('origin');
    return origin && !allowedOrigins.includes(origin)
      ? context.body(null, 403)
      : handler.fetch(context.req.raw);
  });
  return app.fetch;
}
