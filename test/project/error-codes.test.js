import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
const found = (text, pattern) => [...new Set([...text.matchAll(pattern)].map(([, name]) => name))];

const sourceIn = (folders) =>
  readdirSync(new URL('../../src', import.meta.url), { recursive: true })
    .filter((file) => folders.test(file) && file.endsWith('.ts') && !file.includes('a2a-server'))
    .map((file) => read(`src/${file}`))
    .join('\n');
const source = sourceIn(/^(sdk|integrations)\b/);
const [serverSection] = /^## From the session server.*?(?=^## )/ms.exec(read('docs/errors.md'));

test('the manual lists every code that the source gives', () => {
  const given = found(
    source,
    /(?:\b(?:code|reason): |(?:Agent|Model)Error\(\s*|\b(?:note|error|fault)\(\s*)'([a-z0-9]+(?:_[a-z]+)+)'/g,
  );
  const listed = found(read('docs/errors.md'), /`(\w+)`/g);
  expect(given.length).toBeGreaterThan(80);
  // The model reads the first, and <agent-support> the rest, which reach no program.
  const unlisted = ['answered_early', 'bad_reply', 'signed_out', 'too_large'];
  expect(given.filter((code) => !listed.includes(code)).sort()).toEqual(unlisted);
});

test('and no other, apart from the limits, whose codes are made from their names', () => {
  const listed = found(
    read('docs/errors.md').replace(serverSection, ''),
    /`(?!limit_)([a-z0-9]+(?:_[a-z]+)+)`/g,
  );
  expect(listed.filter((code) => !source.includes(`'${code}'`))).toEqual([]);
});

test('it lists the session server’s codes, other than those that the proxy has too', () => {
  const ofProxy = found(read('docs/proxy.md'), /`(\w+)`/g);
  const given = found(sourceIn(/^server\b/), /new ProxyError\(\s*\d+,\s*'(\w+)'/g);
  expect(found(serverSection, /`(\w+_\w+)`/g).sort()).toEqual(
    given.filter((code) => !ofProxy.includes(code)).sort(),
  );
});
