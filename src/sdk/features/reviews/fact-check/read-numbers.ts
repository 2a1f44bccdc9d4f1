export type Unit = 'plain' | 'money' | 'percent';

/** One way to read a number. `step` is what its last written digit is worth. */
export interface Reading {
  size: number;
  step: number;
}

export interface WrittenNumber {
  start: number;
  end: number;
  digits: string;
  sign?: string;
  unit: Unit;
  /** What its suffix multiplies by: 1000 for `k`. */
  scale: number;
  /** The likeliest comes first. */
  readings: Reading[];
}

const scales: [pattern: string, scale: number][] = [
  [' ?(?:万亿|萬億)', 1e12],
  [' ?(?:千[亿億])', 1e11],
  [' ?(?:百[亿億])', 1e10],
  [' ?[亿億]', 1e8],
  [' ?千[万萬]', 1e7],
  [' ?百[万萬]', 1e6],
  [' ?[万萬]', 1e4],
  [' ?千(?![克米瓦卡])', 1e3],
  ['(?:[ -]?[Tt]rillion| ?tn|T)(?![A-Za-z])', 1e12],
  ['(?:[ -]?[Bb]illion| ?[Bb]n| Mrd|[Bb])(?![A-Za-z])', 1e9],
  ['(?:[ -]?[Mm]illion(?:s|en)?| ?mn| Mio| ?M|m)(?![A-Za-z²³])', 1e6],
  ['(?:[ -]?[Tt]housand| ?[Kk])(?![A-Za-z])', 1e3],
];
const scalePatterns = scales.map(([pattern, scale]) => [new RegExp(`^${pattern}`), scale] as const);

const codes = 'USD|EUR|GBP|CNY|RMB|JPY|CHF';
const lead = '[1-9]\\d{0,2}';
const forms = [
  `${lead}(?:(?:,\\d\\d){1,5},\\d{3}|(?:,\\d{3}){1,6})(?!\\d)(?:\\.\\d+)?`,
  `${lead}(?:\\.\\d{3}){1,6}(?!\\d)(?:,\\d+)?`,
  `${lead}(?:[ ']\\d{3}){1,6}(?!\\d)(?:[.,]\\d+)?`,
  '(?<!\\d,)(?!\\d{4,12},\\d{4})\\d+,\\d+(?![.,]?\\d)',
  '\\d+(?:\\.\\d+)?(?:[eE][+-]?\\d\\d?(?!\\d))?',
  '(?<![^\\s($+-])\\.\\d+',
];
const numbers = new RegExp(
  [
    // A dash after a word or a number joins, and is no sign.
    '(?:(?<![A-Za-z\\d%§万亿-])(?<sign>[+-]))?',
    `(?:(?<currency>[$€£¥￥₹₩]|${codes}) ?(?<innerSign>[+-])?)?`,
    `(?<digits>${forms.join('|')})`,
    `(?<suffix>${scales.map(([pattern]) => pattern).join('|')})?`,
    '(?<percent>\\*{0,2} ?(?:%|per ?cent(?:age points?)?\\b|pp\\b|个百分点))?',
  ].join(''),
  'g',
);
const currencyAfter = new RegExp(
  `^ ?(?:[€元円](?! ?\\d)|[美欧日]元|(?:${codes}|dollars?|euros?|yuan|yen)\\b)`,
);
/** 1,234 and 1.234 are each a thousand in one convention and about one in the other. */
const ambiguous = /^[1-9]\d{0,2}[.,]\d{3}$/;

function decimalMark(digits: string): string | undefined {
  const mark = /([.,])\d+(?:e[+-]?\d+)?$/i.exec(digits)?.[1];
  return mark && digits.indexOf(mark) === digits.lastIndexOf(mark) ? mark : undefined;
}

function read(digits: string, mark: string | undefined, scale: number): Reading {
  const [mantissa = '', exponent = 0] = digits.split(/e/i);
  const decimals = mark && mantissa.includes(mark) ? mantissa.length - mantissa.indexOf(mark) - 1 : 0;
  const power = Number(exponent) + Math.round(Math.log10(scale)) - decimals;
  return { size: Number(`${mantissa.replace(/\D/g, '')}e${power}`), step: Number(`1e${power}`) };
}

/** The numbers in a text that has been through `toAscii` and had its dates and ids blanked. */
export function readNumbers(text: string): WrittenNumber[] {
  const found: WrittenNumber[] = [];
  const marks = new Set<string | undefined>();
  for (const { 0: all, index: start, groups = {} } of text.matchAll(numbers)) {
    const { sign, innerSign, currency, digits = '', suffix = '', percent } = groups;
    const end = start + all.length;
    const after = currencyAfter.exec(text.slice(end, end + 10))?.[0];
    const unit = percent ? 'percent' : currency || after ? 'money' : 'plain';
    const scale = (suffix && scalePatterns.find(([pattern]) => pattern.test(suffix))?.[1]) || 1;
    found.push({ start, end, digits, sign: sign ?? innerSign, unit, scale, readings: [] });
    if (!ambiguous.test(digits)) marks.add(decimalMark(digits));
    else if (currency && '$£¥'.includes(currency)) marks.add('.');
    else if (after?.includes('€') && digits.includes('.')) marks.add(',');
  }

  for (const [index, number] of found.entries()) {
    const { digits, end, unit } = number;
    const next = found[index + 1];
    const isRange =
      next && next.start - end < 5 && /^(?: ?[-~到至] ?| to )$/.test(text.slice(end, next.start));
    if (isRange && number.scale === 1 && unit !== 'percent') shareSuffix(number, next);
    const { scale } = number;
    const mark = ambiguous.test(digits)
      ? marks.has(',') && !marks.has('.')
        ? ','
        : '.'
      : decimalMark(digits);
    number.readings.push(read(digits, mark, scale));
    if (ambiguous.test(digits) && digits.includes('.') && !marks.has('.') && !marks.has(',')) {
      if (scale === 1 && unit !== 'percent') number.readings.push(read(digits, ',', 1));
    }
    // Metres or minutes, unless it is money.
    if (unit === 'plain' && text[end - 1] === 'm') number.readings.push(read(digits, mark, 1));
  }
  return joinCompounds(found, text);
}

/** In "10-20%" and "1.2 to 1.5M" the suffix is meant for both ends. In "500-2k" it is not. */
function shareSuffix(first: WrittenNumber, last: WrittenNumber): void {
  if (first.unit === 'plain') first.unit = last.unit;
  const size = ({ digits }: WrittenNumber): number => read(digits, decimalMark(digits), 1).size;
  if (!ambiguous.test(first.digits) && size(first) < size(last)) first.scale = last.scale;
}

/** 1亿2000万 and 3万5 are one number each. */
function joinCompounds(found: WrittenNumber[], text: string): WrittenNumber[] {
  const joined: WrittenNumber[] = [];
  for (const number of found) {
    const last = joined.at(-1);
    const [high] = last?.readings ?? [];
    const [low] = number.readings;
    const follows =
      last?.end === number.start && /^[亿億万萬千]\d/.test(text.slice(last.end - 1, last.end + 1));
    if (!last || !high || !low || !follows || low.size >= last.scale) {
      joined.push(number);
      continue;
    }
    const factor = number.scale === 1 && number.digits.length === 1 ? last.scale / 10 : 1;
    last.readings = [{ size: high.size + low.size * factor, step: low.step * factor }];
    last.end = number.end;
    last.scale = number.scale;
    if (last.unit === 'plain') last.unit = number.unit;
  }
  return joined;
}
