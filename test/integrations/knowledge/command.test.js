import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineKnowledge } from 'agent-chat/knowledge';
import iconv from 'iconv-lite';
import { describe, expect, onTestFinished, test } from 'vitest';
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

test('reads the encoding that a file or the user names, and says which files are not UTF-8', async () => {
  const chinese = Buffer.from('cdcbbfee', 'hex');
  const files = {
    'a.txt': Buffer.from('\ufeff退款', 'utf16le'),
    'b.html': Buffer.concat([Buffer.from('<meta charset="gbk">'), chinese]),
    'c.txt': Buffer.from('caf\xe9 \x805', 'latin1'),
  };
  const { documents, stderr } = await run(files, ['.', '--encoding', 'windows-1252']);
  expect(documents.map(({ passages }) => passages[0].text)).toEqual(['退款', '退款', 'café €5']);
  expect(stderr.match(/^\S+(?= is not UTF-8)/gm)).toEqual(['b.html', 'c.txt']);
});

test('detects an encoding that nobody names, and shows what it read', async () => {
  const texts = {
    'windows-1251': 'Возврат за 30 дней.',
    'windows-1252': 'Retours acceptés.',
    'utf-8': 'It’s free.',
  };
  const files = Object.entries(texts).map(([name, text]) => [`${name}.md`, iconv.encode(text, name)]);
  const { documents, stderr } = await run(Object.fromEntries(files.sort()));
  expect(documents.map(({ passages }) => passages[0].text).sort()).toEqual(Object.values(texts).sort());
  expect(stderr).toContain('was read as Windows-1251: "Возврат за 30 дней."');
  expect(stderr).not.toContain('utf-8.md');
});

describe('indexes what a reader sees', () => {
  const note = 'Staff only';
  const cases = [
    [
      'a struck-out figure',
      'html',
      '<s>14</s>30 days, <span style="text-decoration: line-through">$9</span>$5',
      '~~14~~ 30 days, ~~$9~~ $5',
    ],
    ['raised cents', 'html', '$19<sup>99</sup> or 18<sup>50</sup> €', '$19.99 or 18,50 €'],
    [
      'powers and footnotes',
      'html',
      '10<sup>3</sup> for $5<sup>1</sup> on the 1<sup>st</sup>, H<sub>2</sub>O',
      '10^3^ for $5^1^ on the 1st, H2O',
    ],
    [
      'an answer that a button opens',
      'html',
      `<button aria-controls=a>Returns</button><p hidden>${note}</p><p id=a hidden>Yes.`,
      'Returns\n\nYes.',
    ],
    [
      'answers under questions',
      'html',
      '<p>Returns?<p hidden>Yes.<p>Gifts?<p style="display:none">No.',
      'Returns?\n\nYes.\n\nGifts?\n\nNo.',
    ],
    ['a note beside an answer', 'html', `<p>Returns?<p hidden>${note}<p>Yes.`, 'Returns?\n\nYes.'],
    [
      'tabs and details',
      'html',
      '<p role=tabpanel hidden>Tab.</p><details><summary>More</summary>Inside.</details>',
      'Tab.\n\nMore\n\nInside.',
    ],
    [
      'styles that hide',
      'html',
      `<style>.x, #y { display: none } @media (max-width: 40em) { p { display: none } }</style><p>Seen.<p class=x>${note}<p id=y>${note}<p style="DISPLAY: None !important">${note}<p style="visibility:hidden">${note}<p class=d-none>${note}<p class="hidden md:block">Wide.`,
      'Seen.\n\nWide.',
    ],
    [
      'cells that span',
      'html',
      '<table><tr><th rowspan=2>Zone<th colspan=2>Price<tr><th>Slow<th>Fast<tr><td rowspan=2>EU<td>$5<td>$9<tr><td colspan=2>a|b</table>',
      '| Zone | Price Slow | Price Fast |\n| --- | --- | --- |\n| EU | $5 | $9 |\n| EU | a\\|b | a\\|b |',
    ],
    ['figures that are laid out apart', 'html', '<p style="display:flex"><b>2</b><b>5 kg</b>', '2 5 kg'],
    ['no main part that is hidden', 'html', `<div hidden><main>${note}</main></div>Seen.`, 'Seen.'],
    ['footnotes and ticks', 'md', '- [x] Post[^1]\n\n[^1]: Free.', '- [x] Post[^1]\n\n[^1]: Free.'],
    ['no answer to a hidden question', 'html', `<p>Seen.<p hidden>Why?<p hidden>${note}`, 'Seen.'],
    ['numbered steps', 'html', '<ol start=3><li>Pack<li>Post</ol>', '3.  Pack\n4.  Post'],
    [
      'HTML inside Markdown',
      'md',
      `<s>14</s>30 days &amp; 1~3天，5~7天, [A_1](/a)\n\n<div hidden>\n\n${note}\n\n</div>\n\n[//]: # (${note})\n\n\`<b hidden>\``,
      '~~14~~ 30 days & 1~3天，5~7天, [A_1](/a)\n\n`<b hidden>`',
    ],
    [
      'MDX',
      'mdx',
      `import Tabs from './tabs';\n\n{/* ${note} */}\n\nImport duties apply.\n\n<Accordion title="Gifts?">\n    Yes.\n</Accordion>\n\n<p style={{ display: 'none' }}>${note}</p>`,
      'Import duties apply.\n\nGifts?\n\nYes.',
    ],
    ['an image written into the text', 'md', `![Map](data:image/png;base64,${'A'.repeat(3e6)})`, 'Map'],
    [
      'an unclosed comment in a text file',
      'txt',
      'Type <!-- first.\n\nThen Menu --> Save.\n\n<!-- Last.',
      'Type <!-- first.\n\nThen Menu --> Save.\n\n<!-- Last.',
    ],
    ['front matter that ends in dots', 'md', `---\nnotes: ${note}\n...\nBody.`, 'Body.'],
    ['front matter in HTML', 'html', `---\nnotes: ${note}\n---\n<p>Body.`, 'Body.'],
    ['text between two rules', 'md', '---\n\nFirst.\n\n---\n\nSecond.', 'First.\n\nSecond.'],
  ];

  test.each(cases)('%s', async (_, extension, source, text) => {
    expect((await run({ [`page.${extension}`]: source })).documents[0].passages).toEqual([{ text }]);
  });

  test('and says what it found hidden', async () => {
    const { stderr } = await run({ 'a.html': `<p>Seen.<p hidden>${note}`, 'b.md': 'Seen.\n\n<!-- Lost.' });
    expect(stderr).toMatch(/a.html has hidden text.*Staff only.*b.md has a <!-- that is never closed/s);
  });
});

test('publishes no draft, however it is marked', async () => {
  const drafts = [
    '---\ndraft: true\n...',
    '---\nmeta:\n  draft: true\n---',
    '---\n{ title: Soon, "draft": Yes }\n---',
    '---\nsummary: |\n  ---\n  draft: false\ndraft:\n  true\n---',
    '---\nstatus: draft\n---',
    '---\nrobots: [nofollow, noindex]\n---',
    '<!-- Generated -->\n----\nDraft: True\n----',
    '---\npublishDate: 2999-01-01\n---',
    '+++\n[extra]\npublished = false\n+++',
    '{\n  "draft": true\n}',
  ];
  const { documents } = await run({
    ...Object.fromEntries(drafts.map((matter, at) => [`${at}.md`, `${matter}\nUnannounced.`])),
    '_drafts/soon.md': 'Unannounced.',
    'out.md':
      '---\nauthor:\n  title: Dr\n  draft: true\ncover:\n  hidden: true\ntitle: >\n  Version\n  1.10\ndraft: false\n---\nOut.',
  });
  expect(documents.map(({ id, title }) => [id, title])).toEqual([['out.md', 'Version 1.10']]);
});

test.each([
  ['---\ntitle: Returns: all\ndraft: true\n---', /line 2/],
  ['+++\ndraft = yes\n+++', /line 2/],
  ['---\ndraft: true', /not closed/],
  ['---js\n{ draft: process.exit(7) }\n---', /YAML, TOML or JSON/],
])('front matter that cannot be read stops the build: %j', async (matter, cause) => {
  const { code, stderr } = await run({ 'a.md': `${matter}\nUnannounced.` });
  expect([code, stderr]).toEqual([1, expect.stringMatching(cause)]);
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
  [['wide.html'], 1, 'wide.html has a table that is too large'],
])('refuses %j in plain words', async (args, code, message) => {
  const outcome = await run(
    {
      'wide.html': `<table>${'<tr><td colspan=999 rowspan=0><td>'.repeat(999)}`,
      'logo.png': '',
      'deep.html': '<div>'.repeat(100_000),
    },
    args,
  );
  expect(outcome).toMatchObject({ code, stderr: expect.stringContaining(message) });
  expect(outcome.stderr).not.toMatch(/\n\s+at /);
});
