import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { readSettings, withEnvFile } from '../../demo/server/settings.ts';

const folder = mkdtempSync(join(tmpdir(), 'demo-env-'));
afterAll(() => rmSync(folder, { recursive: true }));

function modelOf(content) {
  writeFileSync(join(folder, '.env'), content);
  return readSettings([], withEnvFile(join(folder, '.env'), {})).model;
}

const baseURL = 'http://127.0.0.1:1/v1';
const clean = `OPENAI_BASE_URL=${baseURL}\nOPENAI_API_KEY=made-up\nOPENAI_MODEL=small\n`;

test.each([
  ['a byte order mark', `\ufeff${clean}`],
  ["another program's variable", `AZURE_OPENAI_KEY=other\n${clean}`],
  ['a line of spaces', `# Ours\n   \n${clean}`],
  ['an indented comment', `# Ours\n  # OPENAI_ORG is not used\n${clean}`],
  ['UTF-16, as PowerShell writes', Buffer.from(`\ufeff${clean.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ['export, spaces, quotes and comments', clean.replace(/(.+)=(.+)/g, 'export $1 = "$2" # ours')],
])('.env keeps its base URL with %s', (_, content) => {
  expect(modelOf(content)).toMatchObject({ baseURL, apiKey: 'made-up', model: 'small' });
});

test.each(['OPENAI_BASE_URL ', 'set OPENAI_BASE_URL=', '$env:OPENAI_BASE_URL=', 'openai_base_url='])(
  '.env is refused if its base URL is written as "%s"',
  (start) => {
    expect(() => modelOf(clean.replace('OPENAI_BASE_URL=', () => start))).toThrow('as OPENAI_BASE_URL=value');
  },
);
