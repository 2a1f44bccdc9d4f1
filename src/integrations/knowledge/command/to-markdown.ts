import Turndown from 'turndown';
import { limits } from '../limits.js';
import { oneLine } from '../read-sections.js';

const block = (text: string): string => `\n\n${text.trim()}\n\n`;
const cellTexts = new WeakMap<Element, string>();

/** A table as Markdown, which has no spans: a cell is repeated in each row and column that it covers. */
function tableOf(table: Element): string {
  const rows = Array.from(table.querySelectorAll('tr'));
  const grid = rows.map((): string[] => []);
  let size = 0;
  for (const [top, row] of rows.entries()) {
    let left = 0;
    for (const cell of Array.from(row.children)) {
      const span = (name: string): number => Math.abs(Number.parseInt(cell.getAttribute(name) ?? '', 10));
      const height = span('rowspan') === 0 ? Infinity : span('rowspan') || 1;
      const width = Math.min(
        span('colspan') || 1,
        top && row.children.length === 1 && !grid[top]?.length ? 1 : 1000,
      );
      const text = cellTexts.get(cell) ?? '';
      while (grid[top]?.[left] !== undefined) left++;
      for (let at = top; at < top + height && rows[at]?.parentNode === row.parentNode; at++) {
        size += width * (text.length + 3);
        if (size > limits.documentCharacters) throw new RangeError('has a table that is too large');
        for (let column = left; column < left + width; column++) (grid[at] as string[])[column] = text;
      }
    }
  }
  const hasHead = rows[0]?.parentNode?.nodeName === 'THEAD';
  const isHeading = (row: Element): boolean =>
    hasHead
      ? row.parentNode?.nodeName === 'THEAD'
      : Array.from(row.children).every(({ nodeName, textContent }) => nodeName === 'TH' || !textContent);
  const headings = grid.splice(
    0,
    Math.max(
      0,
      rows.findIndex((row) => !isHeading(row)),
    ),
  );
  const header = Array.from({ length: Math.max(0, ...headings.map(({ length }) => length)) }, (_, at) =>
    oneLine([...new Set(headings.map((cells) => cells[at]))].join(' ')),
  );
  const lines = [...(header.length ? [header, header.map(() => '---')] : []), ...grid];
  const caption = oneLine(table.querySelector('caption')?.textContent ?? '');
  return block(`${caption}\n\n${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}`);
}

function converter(keepsLinks: boolean): Turndown {
  const turndown = new Turndown({ bulletListMarker: '-', emDelimiter: '*', br: '', hr: '' });
  // Search and the model read this, not a renderer. Only what would pass for a comment, a heading or a fence is marked.
  turndown.escape = (text) =>
    text.replaceAll('\u00a0', ' ').replace(/<(?=!--)|^ ?(?=#+ |```|~~~)/g, '$&\u2060');
  const rule = (selector: string, replacement: (content: string, element: HTMLElement) => string) =>
    turndown.addRule(selector, {
      // Matching by name is many times faster.
      filter: selector.includes('[')
        ? (element) => element.matches(selector)
        : (selector.split(', ') as Turndown.Filter),
      replacement,
    });

  // A later rule comes before an earlier one.
  if (!keepsLinks) rule('a, b, strong, i, em', (content) => content);
  rule(keepsLinks ? 'img[src^="data:"]' : 'img', (_, image) =>
    turndown.escape(oneLine(image.getAttribute('alt') ?? '')),
  );
  rule('details, summary, caption, legend', block);
  rule('audio, video', () => '');
  rule('accordion, accordionitem, tab, tabitem, card, step', (content, component) =>
    block(`${component.getAttribute('title') ?? component.getAttribute('label') ?? ''}\n\n${content}`),
  );
  rule('h1, h2, h3, h4, h5, h6', (content, { id, tagName }) => {
    const anchor = id && id.length < 100 ? ` {#${id.replace(/[\s{}%]/g, encodeURIComponent)}}` : '';
    return oneLine(content) && block(`${'#'.repeat(Number(tagName[1]))} ${oneLine(content)}${anchor}`);
  });
  turndown.addRule('bullet', {
    filter: ({ nodeName, parentNode }) => nodeName === 'LI' && parentNode?.nodeName !== 'OL',
    replacement: (content) => `- ${content.trim().replace(/\n+/g, '\n  ')}\n`,
  });
  rule('input', (_, input) =>
    input.matches('li [type=checkbox]') ? (input.hasAttribute('checked') ? '[x]' : '[ ]') : '',
  );
  rule('pre', (_, { textContent }) => block(`~~~~\n${textContent.trimEnd()}\n~~~~`));
  rule('s, del, strike, [style*="line-through"]', (content, element) => {
    const struck = content.replace(/\S.*\S|\S/g, '~~$&~~');
    if (Object(element).isBlock) return block(struck);
    return /^\s/.test(element.nextSibling?.textContent || ' ') ? struck : `${struck} `;
  });
  // Raised or lowered digits must not run into the figure before them.
  rule('sup, sub', (content, { tagName, previousSibling }) => {
    const isApart = tagName === 'SUP' || /\d$/.test(previousSibling?.textContent ?? '');
    return isApart && /^[-−+]?\d/.test(content) ? `^${content}^` : content;
  });
  rule('td, th', (content, cell) => {
    const text = oneLine(content).replaceAll('|', '\\|');
    cellTexts.set(
      cell,
      text && /line-through/.test(`${cell.getAttribute('style')}${cell.parentElement?.getAttribute('style')}`)
        ? `~~${text}~~`
        : text,
    );
    return block(content);
  });
  rule('table', (content, table) => {
    const isLayout =
      table.matches('[role=presentation]') || table.querySelector('table, td h1, td h2, td h3');
    return isLayout ? block(content) : tableOf(table);
  });
  return turndown;
}

/** `keepsLinks` keeps links, images and emphasis too. Throws a RangeError that completes "The file …". */
export function toMarkdown(root: HTMLElement, keepsLinks: boolean): string {
  const all = (selector: string) => Array.from(root.querySelectorAll(selector));
  for (const lineBreak of all('pre br')) lineBreak.replaceWith('\n');
  // What is laid out apart must not run together, as "2" and "5 kg" would.
  for (const box of all(
    'button, [style*=block], [style*=flex], [style*=grid], [style*=flex] > *, [style*=grid] > *',
  )) {
    box.insertAdjacentText('afterbegin', ' ');
    box.insertAdjacentText('beforeend', ' ');
  }
  return (
    converter(keepsLinks)
      .turndown(root)
      // The raised cents of a price.
      .replace(/(?<=\p{Sc} ?\d[\d,]{0,12})\.?\^(\d\d)\^/gu, '.$1')
      .replace(/(?<=\d),?\^(\d\d)\^(?=\s?\p{Sc})/gu, ',$1')
  );
}
