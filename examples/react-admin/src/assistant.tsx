import { pageTools } from 'agent-chat/page';
import { AgentChat, useTool } from 'agent-chat/react';
import { Layout, type LayoutProps, useDataProvider, useLoading, useRefresh } from 'react-admin';
import * as z from 'zod';

export function AssistantLayout({ children }: LayoutProps) {
  const [api, resource] = [useDataProvider(), z.enum(['products', 'categories', 'orders'])];
  const all = { pagination: { page: 1, perPage: 10_000 }, sort: { field: 'id', order: 'ASC' } } as const;
  const list = { name: 'list', description: 'All records, as { data, total }.', effect: 'read' } as const;
  useTool({ ...list, inputSchema: z.object({ resource }), execute: (it) => api.getList(it.resource, all) });
  useTool({
    name: 'update',
    description: 'Sets one field of one record. To learn the fields, call list before you write any plan.',
    inputSchema: z.object({ resource, id: z.number(), field: z.string(), to: z.json() }),
    async describe({ resource, id, field, to }) {
      const { data } = await api.getOne(resource, { id });
      return { summary: data.reference ?? data.name, changes: [{ field, from: data[field], to }] };
    },
    execute: ({ resource, id, field, to }) => api.updateMany(resource, { ids: [id], data: { [field]: to } }),
  });
  const classify = ({ status = 0 }) => [400, 403, 404, 409, 422].includes(status) && 'refused';
  const app = { tools: pageTools({ paths: ['#/*'] }), loading: useLoading(), onBatchEnd: useRefresh() };
  const chat = <AgentChat key="chat" endpoint="/api/agent" mode="docked" {...app} classifyError={classify} />;
  return <Layout>{[children, chat]}</Layout>;
}
