import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { AgentChat } from '../../src/widget/index.js';
import { documented } from './documented.js';

const root = new URL('../../src/widget/', import.meta.url);
const source = readdirSync(root, { recursive: true })
  .filter((file) => file.endsWith('.ts'))
  .map((file) => readFileSync(new URL(file, root), 'utf8'))
  .join('\n');

/** The names in each match's first group, once each. */
function namesIn(pattern, text = source) {
  const names = [...text.matchAll(pattern)].flatMap(([, found]) => found.match(/[\w-]+/g));
  return [...new Set(names)].sort();
}

test('the documented attributes, properties and methods are the element’s', () => {
  const attributes = AgentChat.observedAttributes;
  const others = [...AgentChat.elementProperties].filter(([, { attribute }]) => attribute === false);
  const own = ['agent', 'callTool', 'focus', 'registerTool', 'send', 'stop'];
  expect(Object.getOwnPropertyNames(AgentChat.prototype)).toEqual(expect.arrayContaining(own));
  expect(documented('widget.md', 'Attributes and properties')).toEqual(
    [...attributes, 'lang', 'dir', ...others.map(([name]) => name), ...own].sort(),
  );
});

test('the documented events are those that the element passes on', () => {
  const fired = namesIn(/const eventTypes = \[([^\]]+)/g).map((type) => `agent-${type}`);
  expect(documented('widget.md', 'Events')).toEqual(['agent-activity', ...fired]);
});

test('the documented variables are those that the styles read', () => {
  expect(documented('theming.md', 'Variables')).toEqual(namesIn(/var\((--agent-chat-[\w-]+)/g));
});

test('the documented slots are those that the element has', () => {
  expect(documented('theming.md', 'Slots')).toEqual(namesIn(/<slot name="([\w-]+)"/g));
});

test('the documented parts are those that are drawn, and the inner ones are passed outwards', () => {
  const parts = documented('theming.md', 'Parts');
  expect(parts).toEqual(namesIn(/\bpart="([^"]+)"/g));
  expect(parts).toEqual([...namesIn(/const exportedParts =([^;]+)/g), 'launcher', 'panel'].sort());
});

test.each([
  ['csspart', 'theming.md', 'Parts'],
  ['slot', 'theming.md', 'Slots'],
  ['cssprop', 'theming.md', 'Variables'],
  ['fires', 'widget.md', 'Events'],
])('the @%s tags, from which the manifest is made, are those documented', (tag, page, heading) => {
  // The element writes this one for the page, so it is not in the table of those to set.
  const tagged = namesIn(new RegExp(`@${tag} (?!--agent-chat-docked-width)([\\w-]+)`, 'g'));
  expect(tagged).toEqual(documented(page, heading));
});
