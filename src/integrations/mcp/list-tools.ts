import type { Client, StandardSchemaV1 } from '@modelcontextprotocol/client';
import type { OfferedTool } from '../shared/import-options.js';
import { ServerFault } from './faults.js';

const maxPages = 100;
const maxListed = 5000;

interface Page {
  offered: unknown[];
  nextCursor?: string | null;
}

const pageSchema: StandardSchemaV1<unknown, Page> = {
  '~standard': {
    version: 1,
    vendor: 'agent-chat',
    validate: (value) =>
      Array.isArray(Object(value).offered)
        ? { value: value as Page }
        : { issues: [{ message: 'tools must be a list' }] },
  },
};

/** Every page of the list, within one `timeoutMs`. A cursor that has been seen before ends it. */
export async function listTools(client: Client, timeoutMs: number): Promise<OfferedTool[]> {
  if (!client.getServerCapabilities()?.tools) return [];
  const deadline = Date.now() + timeoutMs;
  const cursors = new Set<string | undefined>();
  // Keyed by all that is said of it, since a list that loops repeats its tools.
  const tools = new Map<string, OfferedTool>();
  let cursor: string | undefined;
  while (!cursors.has(cursor)) {
    if (cursors.add(cursor).size > maxPages)
      throw new ServerFault(`lists its tools on over ${maxPages} pages`);
    const request = { method: 'tools/list', params: cursor === undefined ? {} : { cursor } };
    const page = await client.request(request, pageSchema, { timeout: Math.max(1, deadline - Date.now()) });
    for (const tool of page.offered) tools.set(JSON.stringify(tool), tool as OfferedTool);
    if (tools.size > maxListed) throw new ServerFault(`lists over ${maxListed} tools`);
    cursor = page.nextCursor ?? undefined;
  }
  return [...tools.values()];
}
