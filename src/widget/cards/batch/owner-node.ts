import { renderersOf } from '../../results/renderer.js';
import type { Card } from '../card.js';
import type { Item } from '../card-titles.js';

/** For each card and call id, the node that a renderer last gave, and what it was asked. */
const answers = new WeakMap<Card, Map<string, { renderer: unknown; asked: string; node?: Node }>>();

/** The site owner's own view of a call as it would run. There is none if the tool has no renderer for it, or that fails. */
export function ownerNode(card: Card, { callId, tool, args, summary, changes }: Item): Node | undefined {
  const { renderers, locale } = card.setup;
  const renderer = renderersOf(renderers, tool).card;
  if (!renderer) return undefined;
  const known = answers.get(card) ?? new Map();
  answers.set(card, known);
  const asked = JSON.stringify({ callId, args, summary, changes, locale });
  const last = known.get(callId);
  if (last?.renderer === renderer && last.asked === asked) return last.node;
  let node: Node | undefined;
  try {
    // A copy, so that a renderer cannot change what is approved.
    const given = renderer(JSON.parse(asked)) ?? undefined;
    if (given !== undefined && !(given instanceof Node)) throw new TypeError('It must return a DOM node.');
    node = given;
  } catch (error) {
    console.error(
      `<agent-chat>: the card renderer of "${tool}" failed, so its values are shown as they are.`,
      error,
    );
  }
  known.set(callId, { renderer, asked, node });
  return node;
}
