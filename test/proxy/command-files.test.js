import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { readSettings } from '../../src/proxy/command/settings.ts';

const folder = mkdtempSync(join(tmpdir(), 'proxy-files-'));
afterAll(() => rmSync(folder, { recursive: true }));

function file(name, bytes) {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

async function read(args, env) {
  const { proxy } = await readSettings(args, {
    OPENAI_BASE_URL: 'http://127.0.0.1:1/v1',
    OPENAI_MODEL: 'real-model',
    AGENT_CHAT_ORIGINS: 'https://shop.example',
    AGENT_CHAT_AUTH: 'anonymous',
    ...env,
  });
  return proxy;
}
const promptOf = async (bytes) => (await read(['--system-prompt-file', file('prompt', bytes)])).systemPrompt;

test.each([
  ['utf-8', true],
  ['utf-16le', true],
  ['utf-16be', true],
  ['utf-16le', false],
])(
  'settings and keys are read in %s with Windows line ends (byte order mark: %s)',
  async (encoding, addBOM) => {
    const saved = (name, text) =>
      file(name, iconv.encode(text.replaceAll('\n', '\r\n'), encoding, { addBOM }));
    saved('rules', 'Sei höflich.\nKurz.\n');
    const config = saved('config.json', '{\n"systemPrompt": { "$file": "rules" }\n}\n');
    expect(
      await read(['--config', config], { OPENAI_API_KEY_FILE: saved('key', 'sk-made-up\n') }),
    ).toMatchObject({
      systemPrompt: 'Sei höflich.\nKurz.',
      upstream: { apiKey: 'sk-made-up' },
    });
  },
);

test.each([
  ['windows-1252', 'Réponds en français. Les frais sont de 5 €.'],
  ['windows-1250', 'Zwrot towaru jest możliwy w ciągu 30 dni.'],
  ['windows-1251', 'Отвечай коротко.'],
  ['gbk', '请简短回答。'],
  ['shift_jis', '短く答えてください。'],
])('a prompt in %s is read, with a warning that names the setting', async (encoding, text) => {
  const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  expect(await promptOf(iconv.encode(text, encoding))).toBe(text);
  expect(warn).toHaveBeenCalledWith(expect.stringMatching(/--system-prompt-file.* was read as /));
});

test('UTF-8 is never taken for another encoding, however little of it is not ASCII', async () => {
  const start = fc.constantFrom(
    '',
    'BMW ',
    'MZ',
    '<meta charset="gbk">',
    'This is the way to say it. '.repeat(9000),
  );
  const rare = fc.string({ unit: 'grapheme', minLength: 1, maxLength: 2 });
  const property = fc.asyncProperty(start, rare, async (start, rare) => {
    expect(await promptOf(`${start}na${rare}ve`)).toBe(`${start}na${rare}ve`);
  });
  await fc.assert(property, { seed: 7, numRuns: 100 });
});

test('a file that is not text is refused by its setting', async () => {
  await expect(promptOf(Buffer.from('308201220300ff00', 'hex'))).rejects.toThrow(
    /--system-prompt-file.* not text/,
  );
});
