import type { Claim, Order } from '../../desk/records.js';
import { type Refusal, whichItems, wholeItemsOnly } from '../../desk/rules.js';
import { chineseName } from '../names.js';
import type { Kind } from './step-prompts.js';

const number = String.raw`((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)`;
const sums = new RegExp(`(?:[$¥€£]|usd) ?${number}|${number} ?(?:dollar|buck|usd|美元|美金|元|块钱)`, 'g');
const shares = /%|\b(?:percent|half|a third|a quarter)\b|一半|半价|分之/;
const onlySome = /\bonly (?:the|my|for)\b|只退|仅退/;

/**
 * Holds a refund against the customer's own words, since a model picks some items even when none fits.
 * What this misses, the customer still sees on the card.
 */
export function checkWording(
  order: Order,
  { request, kind }: { request: string; kind: Kind },
  { items, amountCents }: Claim,
): Refusal | undefined {
  const words = request.normalize('NFKC').toLowerCase();
  const isPartial = kind === 'partial' || onlySome.test(words);
  const stated = [...words.matchAll(sums)].map(([, after, before]) => centsOf(after ?? before ?? ''));
  const prices = order.items.filter(({ name }) => items.includes(name)).map(({ priceCents }) => priceCents);
  // Sums may be named only as the refund's total, or as the prices that make it up.
  const isOtherSum =
    stated.some((cents) => cents !== amountCents && !prices.includes(cents)) ||
    (stated.length > 0 && stated.reduce((sum, cents) => sum + cents) < amountCents);
  if (isOtherSum || (isPartial && shares.test(words))) return wholeItemsOnly(order);
  // "Only some of it" can come to the whole order only if the customer named each item.
  const isAll = isPartial && items.length === order.items.length;
  return isAll && !items.every((name) => isNamed(name, words)) ? whichItems(order) : undefined;
}

const centsOf = (dollars: string) => Math.round(Number(dollars.replaceAll(',', '')) * 100);

/** By the noun that ends its name: "lamp", or 灯. */
const isNamed = (name: string, words: string) =>
  [name.toLowerCase().split(' ').at(-1), chineseName(name).at(-1)].some(
    (noun) => noun && words.includes(noun),
  );
