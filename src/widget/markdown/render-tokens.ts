import { html, nothing } from 'lit';
import type { MarkedToken, Token, Tokens } from 'marked';
import type { Strings } from '../locales/english.js';
import { decodeEntities } from './entities.js';
import type { Marked } from './mark-figures.js';
import { safeUrl } from './safe-url.js';

const deepest = 32;

/** Turns tokens into templates. Their text only ever becomes text nodes and checked addresses. */
export function renderTokens(tokens: readonly Token[], strings: Strings, depth = 0): unknown[] {
  const inner = (parent: { tokens: Token[] }) => renderTokens(parent.tokens, strings, depth + 1);
  const mark = (figure: string) =>
    html`<mark title=${strings.unverified}>${figure}<span class="unseen"> (${strings.unverified})</span></mark>`;
  const words = (token: Token, text: string) =>
    (token as Marked).pieces?.map((piece, index) => (index % 2 ? mark(piece) : piece)) ?? text;
  // A date or an id should not break at its hyphens to fit a narrow panel.
  const layout = (cell: Tokens.TableCell) => `${cell.align ?? ''} ${cell.text.length <= 16 ? 'short' : ''}`;

  return (tokens as MarkedToken[]).map((token) => {
    if (depth > deepest) return token.raw;
    switch (token.type) {
      case 'space':
      case 'def':
        return nothing;
      case 'paragraph':
        return html`<p dir="auto">${inner(token)}</p>`;
      case 'heading':
        // The panel's own heading is level 2.
        return token.depth < 3
          ? html`<h3 dir="auto">${inner(token)}</h3>`
          : html`<h4 dir="auto">${inner(token)}</h4>`;
      case 'blockquote':
        return html`<blockquote>${inner(token)}</blockquote>`;
      case 'list': {
        const items = token.items.map(
          (item) => html`<li class=${item.task ? 'task' : nothing}>${inner(item)}</li>`,
        );
        return token.ordered ? html`<ol start=${token.start}>${items}</ol>` : html`<ul>${items}</ul>`;
      }
      case 'checkbox':
        return html`<span role="img" aria-label=${token.checked ? strings.yes : strings.no}>${token.checked ? '☑ ' : '☐ '}</span>`;
      case 'table': {
        const head = token.header.map((cell) => html`<th class=${layout(cell)}>${inner(cell)}</th>`);
        const rows = token.rows.map(
          (row) => html`<tr>${row.map((cell) => html`<td class=${layout(cell)}>${inner(cell)}</td>`)}</tr>`,
        );
        return html`<div class="table" tabindex="0"><table><thead><tr>${head}</tr></thead><tbody>${rows}</tbody></table></div>`;
      }
      case 'code':
        return html`<pre tabindex="0"><code>${words(token, token.text)}</code></pre>`;
      case 'hr':
        return html`<hr />`;
      case 'br':
        return html`<br />`;
      case 'strong':
        return html`<strong>${inner(token)}</strong>`;
      case 'em':
        return html`<em>${inner(token)}</em>`;
      case 'del':
        return html`<del>${inner(token)}</del>`;
      case 'codespan':
        return html`<code>${words(token, token.text)}</code>`;
      case 'link':
        // In an autolink, "&copy;" is part of the address.
        return token.autolink
          ? link(safeUrl(token.href), token.text)
          : link(safeUrl(decodeEntities(token.href)), inner(token));
      case 'image': {
        // Fetching an image would send its address, and any data put in it, with nobody asking.
        const url = safeUrl(decodeEntities(token.href));
        const description = decodeEntities(token.text);
        return url?.host ? link(url, strings.image(description, url.host)) : description;
      }
      case 'text':
        return token.tokens ? inner({ tokens: token.tokens }) : words(token, decodeEntities(token.text));
      case 'escape':
        return token.text;
      case 'html':
        return token.block
          ? html`<p class="verbatim">${words(token, token.raw.trimEnd())}</p>`
          : words(token, token.raw);
      default:
        return token.raw;
    }
  });
}

function link(url: URL | undefined, content: unknown) {
  if (!url) return content;
  const target = url.host && url.origin !== location.origin ? '_blank' : nothing;
  return html`<a href=${url.href} title=${url.href} target=${target} rel="noopener noreferrer">${content}</a>`;
}
