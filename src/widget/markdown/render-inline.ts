import { type ChildPart, html, nothing } from 'lit';
import { Directive, directive } from 'lit/directive.js';
import type { MarkedToken, Token, Tokens } from 'marked';
import { showOverrides } from '../controls/show-hidden.js';
import type { Strings } from '../locales/english.js';
import type { Marked } from './mark-figures.js';
import { link, safeUrl } from './safe-url.js';

/** What the renderers need besides tokens. */
export interface View {
  strings: Strings;
  renderImage: (address: string, description: string) => unknown;
  /** While these are the same, the same tokens are drawn the same. */
  inputs: unknown[];
  inCell?: boolean;
}

/** A token's text, with its unverified figures marked. */
export function renderText(token: Token & { text: string }, { strings }: View): unknown {
  const mark = (figure: string) =>
    html`<mark title=${strings.unverifiedMark}>${figure}<span class="unseen"> (${strings.unverifiedMark})</span></mark>`;
  const { pieces } = token as Marked;
  return (
    pieces?.map((piece, index) => (index % 2 ? mark(piece) : steadyText(piece))) ?? steadyText(token.text)
  );
}

/** Turns inline tokens into templates. Their text only ever becomes text nodes and checked addresses. */
export function renderInline(tokens: readonly Token[], view: View): unknown[] {
  return (tokens as MarkedToken[]).map((token) => {
    switch (token.type) {
      case 'strong':
        return html`<strong>${renderInline(token.tokens, view)}</strong>`;
      case 'em':
        return html`<em>${renderInline(token.tokens, view)}</em>`;
      case 'del':
        return html`<del>${renderInline(token.tokens, view)}</del>`;
      case 'codespan':
        return html`<code translate="no">${renderText(token, view)}</code>`;
      case 'br':
        return html`<br />`;
      case 'link':
        return renderLink(token, view);
      case 'image':
        return view.renderImage(token.href, textOf(token.tokens));
      case 'html':
        // A cell has no other way to break a line.
        if (view.inCell && /^<br ?\/?>$/i.test(token.text)) return html`<br />`;
        return html`<span class="verbatim">${renderText(token, view)}</span>`;
      case 'text':
      case 'escape':
        return renderText(token, view);
      case 'checkbox':
        return nothing;
      default:
        return token.raw;
    }
  });
}

function renderLink(token: Tokens.Link, view: View) {
  const url = safeUrl(token.href);
  if ('autolink' in token) return link(url, steadyText(token.text));
  const content = renderInline(token.tokens, view);
  // An image may be a button, which cannot be inside a link.
  if (url && holdsImage(token.tokens)) return html`${content} ${link(url, url.host || url.pathname)}`;
  return link(url, content, token.title);
}

const childrenOf = (token: Token): Token[] | undefined => ('tokens' in token ? token.tokens : undefined);

function holdsImage(tokens: readonly Token[] = []): boolean {
  return tokens.some((token) => token.type === 'image' || holdsImage(childrenOf(token)));
}

function textOf(tokens: readonly Token[]): string {
  const own = (token: Token) => ('text' in token ? token.text : ' ');
  return tokens.map((token) => (childrenOf(token) ? textOf(childrenOf(token) ?? []) : own(token))).join('');
}

class SteadyText extends Directive {
  #node = new Text();

  override update(part: ChildPart, [text]: [string]) {
    // Asking for the parent puts back what a translator has replaced: see `Translation`.
    if (text !== this.#node.data) void part.parentNode;
    return this.render(text);
  }

  render(given: string) {
    const text = showOverrides(given);
    const old = this.#node.data;
    let same = text.startsWith(old) ? old.length : 0;
    while (same < old.length && old[same] === text[same]) same++;
    if (text !== old) this.#node.replaceData(same, old.length - same, text.slice(same));
    return this.#node;
  }
}

/** Text of which only the changed end is replaced. Replacing it whole would drop the reader's selection. */
const steadyText: (text: string) => unknown = directive(SteadyText);
