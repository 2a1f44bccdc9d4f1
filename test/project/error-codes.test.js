import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
const found = (text, pattern) => [...new Set([...text.matchAll(pattern)].map(([, name]) => name))];

const source = readdirSync(new URL('../../src', import.meta.url), { recursive: true })
  .filter((file) => /^(sdk|integrations)\b.*\.ts$/.test(file) && !file.includes('a2a-server'))
  .map((file) => read(`src/${file}`))
  .join('\n');

test('the manual lists every code that the source gives', () => {
  const given = found(
    source,
    /(?:\b(?:code|reason): |(?:Agent|Model)Error\(\s*|\b(?:note|error|fault)\(\s*)'([a-z0-9]+(?:_[a-z]+)+)'/g,
  );
  const listed = found(read('docs/errors.md'), /`(\w+)`/g);
  expect(given.length).toBeGreaterThan(80);
  // Only the model reads this one.
  expect(given.filter((code) => !listed.includes(code))).toEqual(['answered_early']);
});

test('and no other, apart from the limits, whose codes are made from their names', () => {
  const listed = found(read('docs/errors.md'), /`(?!limit_)([a-z0-9]+(?:_[a-z]+)+)`/g);
  expect(listed.filter((code) => !source.includes(`'${code}'`))).toEqual([]);
});
