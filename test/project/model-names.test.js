import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const hostedModel =
  /\b(gpt-[3-9]|o[1-9]-(mini|pro)|text-embedding-|claude-[a-z\d]+-\d|gemini-\d|grok-\d|deepseek-(chat|reasoner|flash|v\d)|qwen[\d.]*-(plus|max|turbo|flash)|m[ia][a-z]*stral-(small|medium|large))[\w.-]*/g;
/** Tests quote refusals, and the changelog may say which model it left. */
const skipped = /^(node_modules|dist|build|coverage|test.*|\.git|\.env|package-lock\.json|CHANGELOG\.md)$/;

const filesIn = (folder) =>
  readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !skipped.test(name))
    .flatMap((entry) => (entry.isDirectory() ? filesIn(join(folder, entry.name)) : join(folder, entry.name)));

test('a hosted model is named in one place, since each is retired in time', () => {
  const places = filesIn('.')
    .filter((file) => /\.(md|[mc]?js|tsx?|vue|html|json|example)$/.test(file))
    .flatMap((file) => (readFileSync(file, 'utf8').match(hostedModel) ?? []).map(() => file));
  expect(places).toEqual([join('demo', 'server', 'settings.ts')]);
});
