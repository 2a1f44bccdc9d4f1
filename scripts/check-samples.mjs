import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { manualPages, readSamples } from './read-samples.mjs';
import { typeCheck } from './type-check.mjs';

const freeNames = fileURLToPath(new URL('sample-names.d.ts', import.meta.url));
const common = { moduleDetection: 'force', skipLibCheck: true, types: ['node', freeNames] };
/** Plain JavaScript has no way to annotate a parameter, or to say that an element is on the page. */
const lenient = { ...common, checkJs: true, noImplicitAny: false, strictNullChecks: false };

const { modules } = JSON.parse(readFileSync('dist/custom-elements.json', 'utf8'));
const elements = modules.flatMap(({ declarations }) => declarations);
const globalAttribute = /^(id|class|style|lang|dir|hidden|slot|title|data-.+|aria-.+)$/;

/** Samples are checked two folders below the checkout. The demo's types are in its source, and a bundle's in its entry. */
const fromCheckout = (code) =>
  code
    .replaceAll("'./demo/build/", "'../../demo/")
    .replaceAll("'/agent-chat/agent-chat.js'", "'agent-chat/widget'")
    .replaceAll("'/agent-chat/page.js'", "'agent-chat/page'");

function typeFaults(samples, options) {
  if (!samples.length) return [];
  const files = Object.fromEntries(
    samples.map(({ language, code }, index) => [`${index}.${language}`, fromCheckout(code)]),
  );
  return typeCheck(files, options).map((error) =>
    error.replace(/^(\d+)\.\w+\((\d+),\d+\)/, (_place, index, offset) => {
      const { page, line } = samples[index];
      return `${page}:${line + Number(offset) - 1}`;
    }),
  );
}

function jsonFaults({ page, line, code }) {
  try {
    JSON.parse(code);
    return [];
  } catch (error) {
    return `${page}:${line}: ${error.message}`;
  }
}

function tagFaults({ page, line, tag, attributes }) {
  const element = elements.find(({ tagName }) => tagName === tag);
  if (!element) return tag.startsWith('agent-') ? `${page}:${line}: there is no <${tag}>` : [];
  return Object.entries(attributes).flatMap(([name, value]) => {
    const type = element.attributes.find((attribute) => attribute.name === name)?.type.text;
    if (!type) return globalAttribute.test(name) ? [] : `${page}:${line}: <${tag}> has no attribute ${name}`;
    const isChoice = type.startsWith("'");
    return isChoice && !type.includes(`'${value}'`) ? `${page}:${line}: ${name} cannot be "${value}"` : [];
  });
}

const pages = process.argv.length > 2 ? process.argv.slice(2) : manualPages;
const samples = pages.flatMap((page) =>
  readSamples(readFileSync(page, 'utf8')).map((sample) => ({ ...sample, page })),
);
const inLanguage = (...languages) => samples.filter(({ language }) => languages.includes(language));

const faults = [
  ...typeFaults(inLanguage('ts', 'tsx'), common),
  ...typeFaults(inLanguage('js', 'jsx'), lenient),
  ...inLanguage('json').flatMap(jsonFaults),
  ...inLanguage('tag').flatMap(tagFaults),
];

for (const fault of faults) console.error(fault);
if (faults.some((fault) => fault.includes('Cannot find name')))
  console.error('A name that a sample leaves to the reader is declared in scripts/sample-names.d.ts.');
const count = inLanguage('ts', 'tsx', 'js', 'jsx', 'json').length;
console.log(`Checked ${count} samples in ${pages.length} pages: ${faults.length} faults.`);
process.exitCode = faults.length ? 1 : 0;
