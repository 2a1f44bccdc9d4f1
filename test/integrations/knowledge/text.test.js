import { buildIndex, defineKnowledge } from 'agent-chat/knowledge';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { documents, idsOf, search } from './support.js';

const passagesOf = async (text) =>
  (await buildIndex({ documents: [{ title: 'Guide', text }] })).documents[0].passages;

describe('full-text search', () => {
  const texts = {
    forms: 'Deliveries were delayed by storms.',
    accents: 'Le café de la Straße sert des crèmes brûlées.',
    order: 'Order A-1041 costs $1,250.',
    longer: 'Order A-10410 and order B-2.',
    chinese: '退款将在七个工作日内到账。猫不可以退。',
    mixed: '购买iPhone手机请看ＳＫＵ－７７的说明',
    japanese: 'キャンセルは無料です',
    card: 'Pay by card. [Terms](https://example.com/hidden)',
    words: 'The constructor of __proto__ calls toString.',
  };
  const tool = defineKnowledge({
    documents: Object.entries(texts).map(([id, text]) => ({ id, title: 'Page', text })),
  });

  test.each([
    ['delivery delays', ['forms']],
    ['CAFE creme strasse', ['accents']],
    ['cafe\u0301', ['accents']],
    ['A-1041', ['order']],
    ['a1041', ['order']],
    ['A\u20111041', ['order']],
    ['1041', ['order']],
    ['b-2', ['longer']],
    ['1250', ['order']],
    ['退款多久到账？', ['chinese']],
    ['猫', ['chinese']],
    ['iphone', ['mixed']],
    ['手机 sku-77', ['mixed']],
    ['キャンセル', ['japanese']],
    ['constructor', ['words']],
    ['A-104', []],
    ['car', []],
    ['hidden', []],
    ['what is the', []],
    [' ?! ', []],
  ])('%s finds %j', async (query, ids) => {
    expect(idsOf(await search(tool, query))).toEqual(ids);
  });

  test('says so when nothing matches, and cites nothing', async () => {
    const { status, result, sources } = await search(tool, 'submarine');
    expect([status, sources]).toEqual(['succeeded', undefined]);
    expect(result).toEqual({ mode: 'text', results: [], note: expect.stringContaining('Nothing matched') });
  });

  test('finds exactly the passages that hold a word, however words overlap', async () => {
    const word = fc.stringMatching(/^[kqz]{1,4}$/);
    const property = fc.asyncProperty(
      fc.array(fc.array(word, { minLength: 1 }), { maxLength: 10 }),
      word,
      async (lists, query) => {
        const given = lists.map((words, at) => ({ id: `d${at}`, title: 'Page', text: words.join(' ') }));
        const found = idsOf(await search(defineKnowledge({ documents: given }), { query, limit: 10 }));
        expect(found.sort()).toEqual(given.filter((_, at) => lists[at].includes(query)).map(({ id }) => id));
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 40 });
  });

  test('gives a few passages, and cites their section once with a short excerpt', async () => {
    const text = `## Fees {#fees}\n${'A **fee** applies to each parcel. '.repeat(400)}`;
    const long = defineKnowledge({ documents: [{ title: 'Terms', url: '/terms', text }] });
    const { result, sources } = await search(long, 'fee');
    expect(result.results).toHaveLength(4);
    const excerpt = expect.stringMatching(/^A fee applies.{486}…$/);
    expect(sources).toEqual([{ title: 'Terms › Fees', url: '/terms#fees', excerpt }]);
    expect((await search(long, { query: 'fee', limit: 11 })).status).toBe('failed');
  });
});

describe('inflected words', () => {
  const find = async (query, ...texts) => {
    const given = texts.map((text) => ({ id: text, title: 'Page', text }));
    return idsOf(await search(defineKnowledge({ documents: given }), query));
  };

  test.each([
    ['Rücksendung', 'Rücksendungen sind kostenlos.'],
    ['rucksendungen', 'Die Rücksendung ist kostenlos.'],
    ['Haus', 'Für Häuser'],
    ['возврат', 'Условия возврата'],
    ['доставкой', 'Доставка бесплатна'],
    ['замовлення', 'Історія замовлень'],
    ['rembourser', 'Vous serez remboursé.'],
    ['devolución', 'Aceptamos devoluciones.'],
    ['reembolsar', 'Será reembolsado.'],
    ['devolução', 'Aceitamos devoluções.'],
    ['spedizione', 'Le spedizioni sono gratuite.'],
    ['bestelling', 'Uw bestellingen'],
    ['iade', 'İadeler ücretsizdir.'],
    ['επιστροφή', 'Οι επιστροφές'],
    ['طلب', 'كل الطلبات'],
  ])('%s finds "%s"', async (query, text) => {
    expect(await find(query, 'Something else.', text)).toEqual([text]);
  });

  test('the form that was asked for comes first', async () => {
    expect(await find('возврата', 'Срок возвратов', 'Срок возврата')).toEqual([
      'Срок возврата',
      'Срок возвратов',
    ]);
  });

  test.each([
    ['plan', 'This is the planet.'],
    ['KUNDE-10', 'Code KUNDEN-100'],
    ['карта', 'Картофель'],
  ])('%s does not find "%s"', async (query, text) => {
    expect(await find(query, text)).toEqual([]);
  });
});

describe('passages', () => {
  test('leave out an image that is written into the text', async () => {
    const text = `![Map](data:image/png;base64,${'A'.repeat(1e6)})`;
    expect(await passagesOf(text)).toEqual([{ text: '![Map](data:)' }]);
  });

  test('carry their headings, and leave out comments', async () => {
    const text = [
      '\ufeff# Guide\nIntro. <!-- not\n# for visitors -->',
      'Returns\n-------\n### **Shoes** ##\nUnworn `<!--` only.',
      '```sh\n# a comment\n\n<!-- code -->\n```',
      '## Closed on Sundays\n## C#\nYes.',
    ].join('\n\n');
    expect(await passagesOf(text.replaceAll('\n', '\r\n'))).toEqual([
      { text: 'Intro.' },
      {
        headings: ['Returns', 'Shoes'],
        text: 'Unworn `<!--` only.\n\n```sh\n# a comment\n\n<!-- code -->\n```',
      },
      { headings: ['Closed on Sundays'], text: 'Closed on Sundays' },
      { headings: ['C#'], text: 'Yes.' },
    ]);
  });

  test.each(['It costs 3.5 dollars, e.g. for a lamp. ', '他说：“退款需要七天，请耐心等待。”'])(
    'end with a sentence: %s',
    async (sentence) => {
      const passages = await passagesOf(sentence.repeat(100));
      expect(passages.length).toBeGreaterThan(3);
      for (const { text } of passages) expect(text.replaceAll(sentence.trim(), '').trim()).toBe('');
    },
  );

  test('of a long table each have its header', async () => {
    const header = '| Zone | Price |\n| --- | --: |\n';
    const passages = await passagesOf(header + '| North | $5 |\n'.repeat(200));
    expect(passages.length).toBeGreaterThan(2);
    for (const { text } of passages) expect(text.startsWith(`${header}| North`)).toBe(true);
  });

  test('are bounded, and lose or break no character', async () => {
    const piece = fc.tuple(
      fc.constantFrom('word', ' ', '. ', '字', '。', '😀', '\n', '\n\n', ', '),
      fc.nat(700),
    );
    const property = fc.asyncProperty(fc.array(piece), async (pieces) => {
      const given = pieces.map(([unit, times]) => unit.repeat(times)).join('');
      const texts = (await passagesOf(given)).map(({ text }) => text);
      expect(texts.join('').replace(/\s/g, '')).toBe(given.replace(/\s/g, ''));
      expect(texts.filter((text) => text.length > 1000 || !text.isWellFormed())).toEqual([]);
    });
    await fc.assert(property, { seed: 7, numRuns: 60 });
  });
});

test.each([
  [undefined, 'either documents or index'],
  [{ documents, index: '/index.json' }, 'not both'],
  [{ documents: 'text' }, 'documents must be a list'],
  [{ documents: [documents[0], { title: 'Empty' }] }, 'documents[1].text must be text'],
  [{ documents: [{ title: ' ', text: '' }] }, 'documents[0].title is empty'],
  [{ documents: [{ title: 'Long', text: 'x'.repeat(2_000_001) }] }, 'at most 2000000 characters'],
  [{ documents, embeddings: true }, 'embeddings must be an object'],
  [{ documents, embeddings: { batchSize: 257 } }, 'from 1 to 256'],
  [{ documents, embeddings: { modle: 'small' } }, 'no option "modle"'],
])('bad options are refused at once (%#)', (options, message) => {
  expect(() => defineKnowledge(options)).toThrow(message);
});
