import { scriptedModel } from 'agent-chat/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { call, plan, tool } from '../../support.js';

const described = { name: 'desk', description: 'The desk.' };

test.each([
  [
    'sub-agents/sub-agent-prompts',
    (sdk) => ({ tools: [sdk.defineSubAgent({ ...described, instructions: 'Help.' })] }),
    [call('desk', { task: 'Look' }), 'Found.', 'Done.'],
  ],
  [
    'tasks/task-prompts',
    () => ({ tools: [tool('look', 'read')] }),
    [plan("return askModel('Think');"), 'Yes.', 'Done.'],
  ],
  [
    'workflows/advance-workflow',
    (sdk) => ({
      tools: [
        sdk.defineWorkflow({ ...described, steps: [{ name: 'look', effect: 'read', execute: () => 1 }] }),
      ],
    }),
    [call('desk'), 'Done.'],
  ],
  ['reviews/finish-run', () => ({ factCheck: true }), ['Done.']],
])(
  'a run that cannot load %s fails, and Retry finishes it with no reply asked twice',
  async (file, optionsOf, script) => {
    const path = `../../../../src/sdk/features/${file}.js`;
    vi.resetModules();
    vi.doMock(path, () => Promise.reject(new Error('Failed to fetch')));
    onTestFinished(() => vi.doUnmock(path));
    const sdk = await import('../../../../src/sdk/index.ts');
    const model = scriptedModel(script);
    const agent = sdk.createAgent({ model, ...optionsOf(sdk) });
    onTestFinished(() => agent.close());
    const session = await agent.session();

    expect(await session.send('Go')).toMatchObject({ status: 'failed', error: { code: 'part_unavailable' } });
    vi.doUnmock(path);
    expect(await session.resume()).toMatchObject({ status: 'completed', text: 'Done.' });
    expect(model.requests).toHaveLength(script.length);
  },
);
