// Words of direction and rounding are known in English and Chinese only.

/** Verbs whose percentage can only be a change downwards. */
const declines =
  'f[ae]ll(?:s|en|ing)?|drop(?:s|ped|ping)?|(?:declin|decreas)(?:e[ds]?|ing)|down|shr[aiu]nk|sank|slid|slipped|plunged|dip(?:s|ped)?';
/** With these a source may keep either sign: a refund is 50 in one system and -50 in another. */
const falls = `${declines}|reduc(?:e[ds]?|ing|tions?)|lower|less|fewer|los(?:s|ses|t)|cut|minus|negative|deficit|owe[ds]?|overdrawn|refund(?:s|ed)?`;
const rises =
  'r[io]se[ns]?|rising|gr[eo]w(?:s|n|th|ing)?|increas(?:e[ds]?|ing)|up|higher|more|above|gain(?:s|ed)?';
const chineseFalls = '下降|下跌|下滑|减少|減少|降低|亏损|负|跌|降';

const directions = new RegExp(`\\b(?:(${falls})|${rises})\\b(?! than)|(${chineseFalls})|增|涨|上升`, 'gi');
const straightAfter = new RegExp(`^[*_ ]{1,4}(?:(${falls})|${rises})\\b`, 'i');
const fallingBy = /^(?:[*_ ]|by|of|about|around|roughly|了|约)*$/i;
const decline = new RegExp(`^(?:${declines}|下降|下跌|下滑|跌)$`, 'i');
const level = /(?:\b(?:to|from|at)|[至到])[*_ ]*$/i;
const fallingWord = new RegExp(`\\b(?:${falls})\\b|${chineseFalls}`, 'i');

export const namesFall = (words: string): boolean => fallingWord.test(words);

/**
 * What the words round an unsigned figure say of its sign. `fall` is for "fell 5%", `maybe` is for a fall
 * named elsewhere in the sentence, and `none` is for a rise or a level: "fell to 5%".
 */
export function fallAround(text: string, start: number, end: number): 'fall' | 'maybe' | 'none' {
  const sentence = text.slice(Math.max(0, start - 60), start).split(/[.!?;] |[\n。；]/);
  const before = sentence.at(-1) ?? '';
  const after = straightAfter.exec(text.slice(end, end + 20));
  const nearest = [...before.matchAll(directions)].at(-1);
  if (level.test(before) && !after) return 'none';
  if (nearest && fallingBy.test(before.slice(nearest.index + nearest[0].length))) {
    if (decline.test(nearest[0])) return 'fall';
    return (nearest[1] ?? nearest[2] ?? after?.[1]) ? 'maybe' : 'none';
  }
  return (after ? after[1] : (nearest?.[1] ?? nearest?.[2])) ? 'maybe' : 'none';
}
