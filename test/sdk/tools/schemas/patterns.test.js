import { expect, test } from 'vitest';
import { object } from '../../features/rules/harness.js';
import { start, tool } from '../../support.js';

async function matcher(schema) {
  const { session } = await start([], { tools: [tool('check', 'read', undefined, { inputSchema: schema })] });
  return async (args) => (await session.callTool('check', args)).status === 'succeeded';
}

const r = String.raw;

test.each([
  [r`^\d{3}\-\d{4}$`, '555-1234', '5551234'],
  [r`^\#\w+\@\ \:\_\/\"$`, '#a@ :_/"', '#a@:_/"'],
  [r`^[\w-.]+@[\w\-\_]+$`, 'a-b.c@d-e', 'a,b@d'],
  [r`^[a-\d]+$`, 'a-1', 'b'],
  [r`^{\w+}]$`, '{id}]', 'id'],
  ['^[]a]+$', ']a', 'b'],
  ['^a{,2}$', 'aa', 'aaa'],
  [r`^(?=.*\d)(?!.*\ )[\w\!\?]{4,}$`, 'ab1!', 'abc!'],
  [r`^(?P<x>\w)(?#twice)(?P=x)$`, 'aa', 'ab'],
  [r`\A[a-z]+\Z`, 'abc', 'abc1'],
  [r`\Aa\z`, 'a', 'ba'],
  [r`(?i)^sku-[a-f\d]+\.\d$`, 'SKU-aF1.2', 'SKU-g.2'],
  ['(?i)^[^a-c][а-я]$', 'dЖ', 'Aж'],
  [r`^\-(?:(?i)a)b$`, '-Ab', '-AB'],
  [r`^\-(?i:a)b$`, '-Ab', '-AB'],
  ['(?s)^a.b$', 'a\nb', 'ab'],
  ['(?m)^b$', 'a\nb\nc', 'ab'],
  ['(?x) ^ \\d+ # digits\n [ ] x $', '12 x', '12x'],
  [r`^\d++(?>a|b)?+$`, '12a', '12c'],
  [r`^\Q1+1\E$`, '1+1', '11'],
  [r`^\p{Alpha}\p{Digit}\p{Punct}\P{Alnum}$`, 'a1!-', 'a1!b'],
  [r`^\p{IsLatin}\p{Han}\pL$`, 'é张ж', '张éж'],
  ['^[[:alpha:][:digit:]_]+$', 'a1_', 'a:'],
  ['^[a-z&&[^aeiou]]+$', 'xyz', 'xaz'],
  [r`^\x{41}\U0001F600\h$`, 'A😀 ', 'A😀\n'],
  [r`^[\u4e00-\u9fa5\-]{2}$`, '张-', 'a-'],
])('the pattern %s takes %j and refuses %j', async (pattern, good, bad) => {
  const matches = await matcher(object({ text: { type: 'string', pattern } }));
  expect([await matches({ text: good }), await matches({ text: bad })]).toEqual([true, false]);
});

test('the keys of patternProperties are read in the same way', async () => {
  const matches = await matcher({ type: 'object', patternProperties: { '^x\\-': { type: 'number' } } });
  expect([await matches({ 'x-a': 1 }), await matches({ 'x-a': true })]).toEqual([true, false]);
});

test.each([
  [
    'date-time',
    ['2026-03-01T09:30:00', '2026-03-01 09:30', '2026-03-01T09:30:00.123456+01:00'],
    ['2026-02-30T09:30', '2026-03-01'],
  ],
  ['time', ['09:30', '09:30:00', '09:30:00Z'], ['24:00', '9:30']],
  ['duration', ['P1DT1.5S', '-PT1H'], ['P', 'PT', '1 day']],
])('format %s takes what Python and Java write', async (format, good, bad) => {
  const matches = await matcher(object({ text: { type: 'string', format } }));
  for (const text of [...good, ...bad])
    expect([text, await matches({ text })]).toEqual([text, good.includes(text)]);
});
