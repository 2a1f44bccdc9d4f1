// The names that a script can reach, written out apart from the tables that define them.

const words = (text) => new Set(text.trim().split(/\s+/));

const errorNames = words('Error TypeError RangeError SyntaxError ReferenceError');

export const globalNames = words(`
  undefined NaN Infinity Array Boolean Date Intl JSON Map Math Number Object Promise RegExp Set String console
  parseInt parseFloat isNaN isFinite encodeURIComponent decodeURIComponent encodeURI decodeURI structuredClone
  earlier readTable calendar ${[...errorNames].join(' ')}`);

/** The members of each global that has any. */
export const staticsOf = {
  Array: words('from isArray of'),
  Date: words('now parse UTC'),
  Intl: words('Collator DateTimeFormat ListFormat NumberFormat'),
  JSON: words('parse stringify'),
  Map: words('groupBy'),
  Math: words(`
    abs acos asin atan atan2 cbrt ceil cos exp floor hypot log log10 log1p log2 max min pow random round sign
    sin sqrt tan trunc E LN10 LN2 PI SQRT2`),
  Number: words(`
    isFinite isInteger isNaN isSafeInteger parseFloat parseInt EPSILON MAX_SAFE_INTEGER MAX_VALUE
    MIN_SAFE_INTEGER MIN_VALUE NaN NEGATIVE_INFINITY POSITIVE_INFINITY`),
  Object: words('assign create entries freeze fromEntries groupBy hasOwn is keys values'),
  Promise: words('all allSettled reject resolve'),
  String: words('fromCharCode fromCodePoint'),
  console: words('debug dir error info log table warn'),
};

const dateParts = 'FullYear Month Date Hours Minutes Seconds Milliseconds'.split(' ');

/** By kind of value. */
export const methodsOf = {
  list: words(`
    at concat entries every fill filter find findIndex findLast findLastIndex flat flatMap forEach includes
    indexOf join keys lastIndexOf map pop push reduce reduceRight reverse shift slice some sort splice
    toReversed toSorted toSpliced toString unshift values with`),
  text: words(`
    at charAt charCodeAt codePointAt concat endsWith includes indexOf lastIndexOf localeCompare match matchAll
    normalize padEnd padStart repeat replace replaceAll search slice split startsWith substr substring
    toLocaleLowerCase toLocaleString toLocaleUpperCase toLowerCase toString toUpperCase trim trimEnd trimStart
    valueOf`),
  number: words('toExponential toFixed toLocaleString toPrecision toString valueOf'),
  boolean: words('toString valueOf'),
  Map: words('clear delete entries forEach get has keys set values'),
  Set: words(`
    add clear delete entries forEach has keys values union intersection difference symmetricDifference
    isSubsetOf isSupersetOf isDisjointFrom`),
  Date: words(`
    getTime setTime valueOf getDay getUTCDay getTimezoneOffset toISOString toJSON toString toDateString
    toTimeString toUTCString toLocaleString toLocaleDateString toLocaleTimeString
    ${dateParts.map((part) => `get${part} getUTC${part} set${part} setUTC${part}`).join(' ')}`),
  RegExp: words('exec test toString'),
  formatter: words('format formatToParts compare'),
  function: words('apply bind call'),
  object: words('hasOwnProperty toString'),
  /** Of any value, since every value counts as a settled promise. */
  promise: words('then catch finally'),
};
