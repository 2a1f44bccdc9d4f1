import { readFile } from 'node:fs/promises';
import { expect, test } from '@playwright/test';
import { createAgent, memoryJournal } from 'agent-chat';
import { connectOpenApi } from 'agent-chat/openapi';
import { scriptedModel, testTool } from 'agent-chat/testing';
import { listen } from '../integrations/knowledge/listen.js';
import { installDocuments } from './openapi/documents.js';

const apis = {
  github: {
    operations: 1234,
    name: 'issues_create',
    args: { owner: 'acme', repo: 'shop', title: 'Broken link', labels: ['docs'] },
    sent: 'POST /repos/acme/shop/issues {"title":"Broken link","labels":["docs"]}',
  },
  stripe: {
    operations: 452,
    name: 'PostCustomersCustomer',
    args: { customer: 'cus_1', address: { city: 'Oslo' }, expand: ['tax'] },
    sent: 'POST /v1/customers/cus_1 address%5Bcity%5D=Oslo&expand%5B0%5D=tax',
  },
  zoom: {
    operations: 373,
    name: 'meetingUpdate',
    args: { meetingId: '9007199254740993', topic: 'Review', settings: { host_video: true } },
    sent: 'PATCH /meetings/9007199254740993 {"topic":"Review","settings":{"host_video":true}}',
  },
};

let paths;
test.beforeAll(async () => {
  test.setTimeout(300_000);
  paths = await installDocuments();
});

for (const [api, { operations, name, args, sent }] of Object.entries(apis)) {
  test(`every operation of ${api} registers, and a call is sent as its document says`, async () => {
    const requests = [];
    const server = await listen(async (request) => {
      requests.push(`${request.method} ${new URL(request.url).pathname} ${await request.text()}`);
      return Response.json({ id: 1 });
    });
    const agent = createAgent({ model: scriptedModel([]), journal: memoryJournal() });
    try {
      const document = await readFile(paths[api]);
      const { tools } = await connectOpenApi({ document, baseURL: server.url, target: agent });
      // Opening a session compiles a validator for every schema.
      await agent.session();
      const registered = agent.tools();
      expect(registered).toHaveLength(operations);
      expect(registered.filter(({ outputSchema }) => outputSchema).length).toBeGreaterThan(operations / 2);
      const isFaulty = ({ inputSchema: { properties = {}, required = [] }, effect, description }) =>
        Object.keys(properties).some((key) => !/^[\w.-]{1,64}$/.test(key)) ||
        required.some((key) => !properties[key]) ||
        (effect === 'read') !== /\(GET \S+\)$/.test(description);
      expect(registered.filter(isFaulty).map((tool) => tool.name)).toEqual([]);

      const tool = tools.find((each) => each.name === name);
      expect(await testTool(tool, args)).toMatchObject({
        status: 'succeeded',
        result: { id: 1 },
        card: { args },
      });
      expect(requests).toEqual([sent]);
    } finally {
      agent.close();
      await server.close();
    }
  });
}
