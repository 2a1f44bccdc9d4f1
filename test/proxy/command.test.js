import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { readSettings } from '../../src/proxy/command/settings.ts';
import { answer, key, listen, mockProvider, origin, question } from './harness.js';

const command = fileURLToPath(new URL('../../dist/proxy/bin.js', import.meta.url));
const environment = {
  OPENAI_BASE_URL: 'http://127.0.0.1/v1',
  OPENAI_API_KEY: key,
  OPENAI_MODEL: 'real-model',
  AGENT_CHAT_ORIGINS: origin,
  AGENT_CHAT_AUTH: 'anonymous',
};

function start(args, env) {
  const child = spawn(process.execPath, [command, ...args], { env });
  onTestFinished(() => child.kill());
  return child;
}

async function finish(child) {
  const [output, errors, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]);
  return { output, errors, code };
}

test('it serves on loopback and prints where', async () => {
  const { baseURL, requests } = await mockProvider();
  const [line] = await once(start(['--port', '0', '--base-url', baseURL], environment).stdout, 'data');
  const [url] = String(line).match(/http:\/\/127\.0\.0\.1:\d+/);
  const response = await fetch(`${url}/chat/completions`, { method: 'POST', body: JSON.stringify(question) });
  expect(await response.text()).toBe(answer);
  expect(requests[0].headers.authorization).toBe(`Bearer ${key}`);
});

test('--help needs no settings', async () => {
  expect(await finish(start(['--help'], {}))).toMatchObject({
    code: 0,
    output: expect.stringMatching(/^Usage/),
  });
});

test('a wrong setting stops it at the start', async () => {
  const { code, errors } = await finish(start(['--port', 'many'], environment));
  expect([code, errors]).toEqual([2, expect.stringContaining('--port (PORT) must be')]);
});

test('a port in use is named', async () => {
  const { port } = new URL(await listen(() => {}));
  const { code, errors } = await finish(start(['--port', port], environment));
  expect([code, errors]).toEqual([1, expect.stringContaining(`port ${port} is in use`)]);
});

test('flags win over the environment, and lists repeat', () => {
  const { proxy } = readSettings(['--model', 'big', '--model', 'fast=small,cheap=tiny'], environment);
  expect(proxy.models).toEqual({ default: 'big', fast: 'small', cheap: 'tiny' });
});

test.each(['OPENAI_BASE_URL', 'OPENAI_MODEL', 'AGENT_CHAT_ORIGINS', 'AGENT_CHAT_AUTH'])(
  'a missing %s is named',
  (name) => expect(() => readSettings([], { ...environment, [name]: undefined })).toThrow(name),
);
