import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineKnowledge } from 'agent-chat/knowledge';
import { expect, onTestFinished, test } from 'vitest';
import { idsOf, search, startEmbeddings } from './support.js';

const root = new URL('../../../', import.meta.url);
const { bin } = JSON.parse(await readFile(new URL('package.json', root)));
const command = fileURLToPath(new URL(bin['agent-chat-index'], root));

/** Runs the built command in a new folder that holds `files`. */
async function run(files, args = ['.'], env = {}) {
  const cwd = await mkdtemp(join(tmpdir(), 'agent-chat-index-'));
  onTestFinished(() => rm(cwd, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(cwd, name)), { recursive: true });
    await writeFile(join(cwd, name), content);
  }
  return new Promise((resolve) => {
    execFile(process.execPath, [command, ...args], { cwd, env }, (error, stdout, stderr) => {
      const read = (name) => readFile(join(cwd, name), 'utf8');
      resolve({ code: error?.code ?? 0, documents: stdout && JSON.parse(stdout).documents, stderr, read });
    });
  });
}

test('indexes Markdown and text with titles and links, and names what it leaves out', async () => {
  const files = {
    'a/退货 policy.md': '\ufeff---\r\ntitle: "Returns: all"\r\n---\r\n## Window\r\n30 days.\r\n',
    'heading.MD': '# Shipping\nFree.',
    'opening-hours.txt': 'Nine to five.',
    'own.md': "+++\nurl = '/elsewhere'\n+++\nMoved.",
    'draft.md': '---\ndraft: true\n---\nUnannounced.',
    'private.html': '<meta name=robots content="noindex, follow">Private.',
    'empty.md': '\n',
    'manual.pdf': '%PDF',
    '.git/notes.md': 'Hidden.',
  };
  const { documents, stderr } = await run(files, ['.', '--url-prefix', '/help', '--url-extension', '.html']);
  expect(documents.map(({ title, url, passages }) => [title, url, passages])).toEqual([
    [
      'Returns: all',
      '/help/a/%E9%80%80%E8%B4%A7%20policy.html',
      [{ headings: ['Window'], text: '30 days.' }],
    ],
    ['Shipping', '/help/heading.html', [{ text: 'Free.' }]],
    ['opening hours', '/help/opening-hours.html', [{ text: 'Nine to five.' }]],
    ['own', '/elsewhere', [{ text: 'Moved.' }]],
  ]);
  expect(stderr.match(/(?<=Left out )[^:]+/g).sort()).toEqual([
    'draft.md',
    'empty.md',
    'manual.pdf',
    'private.html',
  ]);
});

test('takes from a web page what a visitor reads', async () => {
  const page = `<title>Fees | Shop</title><style>p {}</style><header>Shop</header><nav>Home</nav>
    <h1>Fees</h1><p>Tom &amp; Co<b>'s</b>
      fees.<script>track()</script><p hidden>Old fees.
    <h2 id="zones">Zones <a href="#zones">¶</a></h2>
    <table><tr><th>Zone <th>Price <tr><td>North <td><p>$5</table>
    <ul><li>One<li>Two</ul><p># of parcels: 2<footer>© Shop</footer>`;
  expect((await run({ 'fees.html': page })).documents).toEqual([
    {
      id: 'fees.html',
      title: 'Fees',
      passages: [
        { text: "Tom & Co's fees." },
        {
          headings: ['Zones'],
          anchor: 'zones',
          text: '| Zone | Price |\n| --- | --- |\n| North | $5 |\n\n- One\n- Two\n\n\u2060# of parcels: 2',
        },
      ],
    },
  ]);
});

test('reads the encoding that a file or the user names, and never guesses', async () => {
  const chinese = Buffer.from('cdcbbfee', 'hex');
  const files = {
    'a.txt': Buffer.from('\ufeff退款', 'utf16le'),
    'b.html': Buffer.concat([Buffer.from('<meta charset="gbk">'), chinese]),
    'c.txt': Buffer.from('caf\xe9 \x805', 'latin1'),
  };
  const { documents } = await run(files, ['.', '--encoding', 'windows-1252']);
  expect(documents.map(({ passages }) => passages[0].text)).toEqual(['退款', '退款', 'café €5']);
  expect(await run(files)).toMatchObject({ code: 1, stderr: expect.stringContaining('c.txt is not UTF-8') });
});

test('adds vectors through the proxy, and keeps the old index if that fails', async () => {
  const { connection } = await startEmbeddings();
  const files = { 'docs/a.md': 'We refund.', 'docs/b.md': 'By courier.', 'out/index.json': 'old' };
  const args = ['docs', '--out', 'out/index.json', '--endpoint', connection.endpoint];
  const refused = await run(files, args);
  expect([refused.code, await refused.read('out/index.json')]).toEqual([1, 'old']);
  const { read } = await run(files, args, { AGENT_CHAT_INDEX_TOKEN: 'good' });
  const tool = defineKnowledge({ index: JSON.parse(await read('out/index.json')), embeddings: {} });
  expect(idsOf(await search(tool, 'postman', connection))).toEqual(['b.md']);
});

test.each([
  [[], 2, 'Name one folder'],
  [['.', '--modle', 'x'], 2, '--modle'],
  [['.', '--model', 'x'], 2, '--model needs --endpoint'],
  [['missing'], 1, 'missing'],
  [['logo.png'], 1, 'Found no Markdown'],
  [['deep.html'], 1, 'deep.html nests over 500'],
])('refuses %j in plain words', async (args, code, message) => {
  const outcome = await run({ 'logo.png': '', 'deep.html': '<div>'.repeat(100_000) }, args);
  expect(outcome).toMatchObject({ code, stderr: expect.stringContaining(message) });
  expect(outcome.stderr).not.toMatch(/\n\s+at /);
});
