// The Markdown that every side is sent. The same size and shape always give the same text.

const vocabulary = `order refund parcel customer invoice warehouse delivery carrier the and for with that was
  from each were payment discount return damaged replacement supplier stock region quarter total average
  increase because however between before after shipment tracking address support request approved
  pending weekly report lamp chair desk shelf cable price margin forecast should could most other`.split(
  /\s+/,
);

function createWriter() {
  let seed = 1;
  /** A whole number from `least` to `most`, by Park and Miller's generator. */
  const between = (least, most) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return least + (seed % (most - least + 1));
  };
  const some = (least, most, write) => Array.from({ length: between(least, most) }, (_, at) => write(at));
  const pick = (choices) => choices[between(0, choices.length - 1)];
  const word = () => pick(vocabulary);
  const words = (least, most) => some(least, most, word).join(' ');
  const marked = [
    () => `**${words(1, 3)}**`,
    () => `*${words(1, 2)}*`,
    () => `\`${word()}.${word()}\``,
    () => `[${words(1, 3)}](https://shop.example/${word()}/${between(1, 9999)})`,
    () => `${between(2, 98)}%`,
  ];
  const sentence = () => `The ${words(2, 7)} ${between(0, 1) ? pick(marked)() : word()} ${words(2, 8)}.`;
  const item = (marker) => `${marker} ${sentence()}${between(0, 5) ? '' : `\n    - ${words(3, 8)}`}`;
  const tableHead = () => `| ${word()} | ${word()} | ${word()} | ${word()} |\n|---|---|--:|---|`;
  const row = () => `| A-${between(1000, 9999)} | ${words(1, 3)} | ${between(1, 999)}.50 | ${words(3, 12)} |`;
  const statement = () =>
    `${'  '.repeat(between(0, 2))}const ${word()} = ${word()}(${word()}, ${between(0, 99)});`;

  const paragraph = () => some(2, 6, sentence).join(' ');
  const blocks = [
    paragraph,
    paragraph,
    paragraph,
    () => `${'#'.repeat(between(2, 3))} ${words(2, 5)}\n\n${paragraph()}`,
    () => `${sentence()}\n\n${some(3, 7, () => item('-')).join('\n')}`,
    () => `${sentence()}\n\n${some(3, 7, (at) => item(`${at + 1}.`)).join('\n')}`,
    () => [tableHead(), ...some(3, 9, row)].join('\n'),
    () => ['```js', ...some(4, 16, statement), '```'].join('\n'),
    () => `> ${sentence()}`,
  ];
  return {
    mixed: { next: () => `${pick(blocks)()}\n\n` },
    paragraph: { next: () => `${sentence()} ` },
    list: { next: () => `- ${sentence()} ${sentence()}\n` },
    table: { start: `${tableHead()}\n`, next: () => `${row()}\n` },
    code: { start: '```js\n', next: () => `${statement()}\n`, end: '```\n' },
  };
}

/** `mixed` is an ordinary answer. Each other shape is one block as long as the answer. */
export const shapes = Object.keys(createWriter());

/** Markdown of at least `size` bytes, which ends with the block or line that reaches it. */
export function writeAnswer(size, shape) {
  const { start = '', next, end = '' } = createWriter()[shape];
  let text = start;
  while (text.length < size) text += next();
  return text + end;
}

/** Throws unless `shown` holds every word of the Markdown, in order. */
export function checkShown(side, markdown, shown) {
  const words = markdown.replace(/\]\(.*?\)/g, '').match(/[a-z]{3,}/gi);
  let position = 0;
  words.forEach((word, index) => {
    position = shown.indexOf(word, position) + word.length;
    if (position < word.length) throw new Error(`${side} showed ${index} of ${words.length} words.`);
  });
}
