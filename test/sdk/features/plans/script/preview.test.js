import { expect, test } from 'vitest';
import { previewSites } from '../../../../../src/sdk/features/plans/preview-plan.js';
import { readScript } from '../../../../../src/sdk/features/plans/script/read-script.js';

const names = ['orders', 'get', 'refund', 'send-mail'];
const source = `// Step 1: Find the late orders
const orders = await orders({ note: 'not refund({})', pattern: /get(x)/.source });
// await refund({ id: 1 });
const details = await Promise.all(orders.map(get)); // Look each up
// Refund each
// of them
for (const { id } of details) {
  await tools.refund({ id, note: \`Order \${new Map().get(id)}\` });
  await tools['send-mail']({ id });
}
// Report
return details.length;`;

const steps = [
  { name: 'orders', title: 'Find the late orders' },
  { name: 'get', title: 'Look each up' },
  { name: 'refund', title: 'Refund each of them' },
  { name: 'send-mail' },
];

test.each([
  ['plain', source],
  ['fenced', `\`\`\`js\n${source}\n\`\`\``],
  ['escaped', source.replaceAll('\n', '\\n')],
])('a finished %s script has the steps that reading it gives', (_, text) => {
  expect(previewSites(text, names)).toEqual(steps);
  expect(readScript(text, names).script.sites.map(({ name, title }) => ({ name, title }))).toEqual(steps);
});

test('a step that has appeared stays, wherever the text is cut', () => {
  let shown = 0;
  for (let length = 0; length <= source.length; length++) {
    const tools = previewSites(source.slice(0, length), names).flatMap(({ name }) => name || []);
    expect(tools).toEqual(steps.slice(0, Math.max(shown, tools.length)).map(({ name }) => name));
    shown = tools.length;
  }
  expect(shown).toBe(steps.length);
});

test('a comment shows as it arrives, and then titles its call', () => {
  expect(previewSites('// Find the la', names)).toEqual([{ name: '', title: 'Find the la' }]);
  expect(previewSites('// Find\nconst a = await ord', names)).toEqual([{ name: '', title: 'Find' }]);
  expect(previewSites('// Find\nconst a = await orders({ a: "x', names)).toEqual([
    { name: 'orders', title: 'Find' },
  ]);
});

test.each(['', '```', '\\', '/*', '`${', '@#§', ')}]', '('.repeat(200_000)])(
  'text %# that is no script has no steps',
  (text) => {
    expect(previewSites(text, names)).toEqual([]);
  },
);
