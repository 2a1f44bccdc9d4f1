import { html, nothing } from 'lit';
import { guard } from 'lit/directives/guard.js';
import type { MarkedToken, Token, Tokens } from 'marked';
import { directionOf } from '../controls/direction.js';
import { icon } from '../controls/icon.js';
import type { Block } from './markdown-text.js';
import { renderInline, renderText, type View } from './render-inline.js';

interface Place {
  /** The direction of the block around it, if there is one. */
  around?: string;
  /** For a heading: how many headings it stands under. */
  rank?: number;
}

/** The `dir` of a block, an item or a cell. One with its own does not count towards its parent's `auto`. */
function dirOf(text: string, around?: string) {
  const direction = directionOf(text, around);
  return direction === around ? nothing : direction;
}

const numberOf = ({ raw }: Tokens.ListItem) => /^ *(\d+)/.exec(raw)?.[1];

/** At each paint a browser visits every child of a box that grew, so a long answer's blocks are boxed in groups. */
const groupSize = 24;

/** Renders the blocks of an answer. One is drawn again only if its tokens or the view have changed. */
export function renderBlocks(blocks: readonly Block[], view: View): unknown[] {
  let outline: number[] = [];
  const rendered = blocks.map((block) => {
    const [first] = block.parts as MarkedToken[];
    if (first?.type === 'heading') outline = [...outline.filter((depth) => depth < first.depth), first.depth];
    const rank = outline.length - 1;
    return guard([...view.inputs, block.loose, rank, ...block.parts], () =>
      renderBlock(block, view, { rank }),
    );
  });
  const groups: unknown[] = [rendered.slice(0, groupSize)];
  for (let start = groupSize; start < rendered.length; start += groupSize) {
    groups.push(html`<div class="group">${rendered.slice(start, start + groupSize)}</div>`);
  }
  return groups;
}

function renderBlock({ parts, loose }: Block, view: View, { around, rank = 0 }: Place): unknown {
  const token = parts[0] as MarkedToken;
  const dir = dirOf(token.raw, around);
  const within = dir === nothing ? around : dir;
  const eachPart = <Part>(render: (part: Part) => unknown) =>
    parts.map((part) => guard([...view.inputs, loose, part], () => render(part as Part)));
  const lines = () =>
    eachPart((part: Tokens.Code) => html`<span class="lines">${renderText(part, view)}</span>`);

  switch (token.type) {
    case 'paragraph':
      return html`<p dir=${dir}>${renderInline(token.tokens, view)}</p>`;
    case 'text':
      return renderInline(token.tokens ?? [token], view);
    case 'heading':
      return renderHeading(renderInline(token.tokens, view), `depth-${token.depth}`, rank, dir);
    case 'blockquote':
      return html`<blockquote dir=${dir}>${renderNested(token.tokens, view, within)}</blockquote>`;
    case 'list': {
      const items = eachPart((part: Tokens.List) =>
        part.items.map((item) => renderItem(item, loose, view, within)),
      );
      const isLong = (parts as Tokens.List[]).some((part) =>
        part.items.some(({ raw }) => /^ *\d{3}/.test(raw)),
      );
      return token.ordered
        ? html`<ol class=${isLong ? 'long' : ''} dir=${dir} start=${token.start}>${items}</ol>`
        : html`<ul dir=${dir}>${items}</ul>`;
    }
    case 'table': {
      const content = (cell: Tokens.TableCell) => renderInline(cell.tokens, { ...view, inCell: true });
      // A date or an id should not break at its hyphens to fit a narrow panel.
      const layout = (cell: Tokens.TableCell) =>
        `${cell.align ?? ''} ${cell.text.length <= 16 ? 'short' : ''}`;
      const data = (cell: Tokens.TableCell) =>
        html`<td class=${layout(cell)} dir=${dirOf(cell.text, within)}>${content(cell)}</td>`;
      const head = token.header.map((cell) =>
        cell.text
          ? html`<th scope="col" class=${layout(cell)} dir=${dirOf(cell.text, within)}>${content(cell)}</th>`
          : data(cell),
      );
      const rows = eachPart((part: Tokens.Table) => part.rows.map((row) => html`<tr>${row.map(data)}</tr>`));
      return html`<div class="table" dir=${dir} role="group" aria-label=${view.strings.answerTable} tabindex="0"><table><thead><tr>${head}</tr></thead><tbody>${rows}</tbody></table></div>`;
    }
    case 'code': {
      const { codeBlock, copyCode } = view.strings;
      const label = token.lang || codeBlock;
      const text = () =>
        (parts as Tokens.Code[])
          .map((part) => part.text)
          .join('')
          .replace(/\n$/, '');
      return html`<div class="code" part="code-block" dir="ltr"><div class="bar"><span>${label}</span><agent-chat-copy .text=${text} .label=${copyCode}></agent-chat-copy></div><pre role="group" aria-label=${label} tabindex="0" translate="no"><code>${lines()}</code></pre></div>`;
    }
    case 'html':
      return html`<p class="verbatim plain" dir=${dir}>${lines()}</p>`;
    case 'hr':
      return html`<hr />`;
    default:
      return nothing;
  }
}

function renderNested(tokens: readonly Token[], view: View, around?: string): unknown[] {
  return tokens.map((token) =>
    renderBlock({ parts: [token], loose: 'loose' in token && token.loose }, view, { around }),
  );
}

function renderItem(item: Tokens.ListItem, loose: boolean, view: View, around?: string) {
  const { tokens, task, checked } = item;
  const dir = dirOf(item.text, around);
  // A list that is lexed in parts may be loose because of another part.
  const blocks = tokens
    .filter(({ type }) => type !== 'checkbox')
    .map((token) => (loose && token.type === 'text' ? { ...token, type: 'paragraph' } : token));
  const { taskDone, taskOpen } = view.strings;
  const box = task
    ? html`<span class="box ${checked ? 'done' : ''}" role="img" aria-label=${checked ? taskDone : taskOpen}>${checked ? icon('tick') : nothing}</span>`
    : nothing;
  const number = numberOf(item);
  // A number too long for the margin is put in the line.
  const look = task ? 'task' : Number(number) > 9999 ? 'inside' : nothing;
  return html`<li class=${look} value=${number ?? nothing} dir=${dir}>${box}${renderNested(blocks, view, dir === nothing ? around : dir)}</li>`;
}

/** The panel's own heading is level 2, and no level is skipped. The written depth gives the size. */
function renderHeading(content: unknown, size: string, rank: number, dir: unknown) {
  if (rank === 0) return html`<h3 class="heading ${size}" dir=${dir}>${content}</h3>`;
  if (rank === 1) return html`<h4 class="heading ${size}" dir=${dir}>${content}</h4>`;
  if (rank === 2) return html`<h5 class="heading ${size}" dir=${dir}>${content}</h5>`;
  return html`<h6 class="heading ${size}" dir=${dir}>${content}</h6>`;
}
