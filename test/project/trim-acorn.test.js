import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import * as whole from 'acorn';
import { rollup } from 'rollup';
import { expect, test } from 'vitest';
import { trimAcorn } from '../../scripts/trim-acorn.mjs';

const input = fileURLToPath(new URL('../../node_modules/acorn/dist/acorn.mjs', import.meta.url));
const [{ code }] = (await (await rollup({ input, plugins: [trimAcorn()] })).generate({})).output;
const trimmed = await import(`data:text/javascript;base64,${Buffer.from(code).toString('base64')}`);

/** The tree, or the error's message with its position. */
function parse(acorn, source) {
  const options = { ecmaVersion: 2025, allowReturnOutsideFunction: true, allowAwaitOutsideFunction: true };
  try {
    return JSON.stringify(acorn.parse(source, options));
  } catch (error) {
    return error.message;
  }
}

test('the tables and the validator are gone', () => {
  expect(code).not.toMatch(/regexp_|Anatolian_Hieroglyphs|\\u0300-\\u036f/);
});

test('model-written scripts give the same trees', () => {
  const folder = new URL('../fixtures/scripts/', import.meta.url);
  const sources = readdirSync(folder).flatMap((file) =>
    readFileSync(new URL(file, folder), 'utf8')
      .split(/^### .*/m)
      .slice(1),
  );
  expect(sources.length).toBeGreaterThan(100);
  for (const source of sources) expect(parse(trimmed, source)).toBe(parse(whole, source));
});

test.each([
  'const 订单 = 1, größe = 2, 𠮷 = 3, a\u0301 = 4, a\u200d = 5, a𝟘 = 6, \\u{20BB7}x = 7',
  String.raw`/(?<year>\d{4})-\p{Script=Han}/gu.test(text)`,
  'let',
  'async',
])('accepts as acorn does: %s', (source) => {
  expect(parse(trimmed, source)).toBe(parse(whole, source));
  expect(parse(trimmed, source)).toContain('"Program"');
});

test.each([
  'const 😀 = 1',
  'const \u0301a = 1',
  'const 𝟘 = 1',
  'const a = “text”',
  'f（1）',
  '/(/g',
  '/a: )/',
  '/a**/',
  '/[z-a]/',
  '/a{2,1}/',
  String.raw`/\p{Nothing}/u`,
  '/path/to',
  '/a/gg',
])('refuses in the same words: %s', (source) => {
  expect(parse(trimmed, source)).toBe(parse(whole, source));
  expect(parse(trimmed, source)).toMatch(/\(1:\d+\)$/);
});

test('the build fails if acorn no longer has what is replaced', async () => {
  const renaming = { transform: (source) => source.replaceAll('isInAstralSet', 'isInSet') };
  await expect(rollup({ input, plugins: [renaming, trimAcorn()] })).rejects.toThrow(/isInAstralSet/);
});
