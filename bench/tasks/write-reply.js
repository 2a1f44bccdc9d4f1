// What the simulated model writes. It knows each task's graph and never errs, for either side.
import { keysOf, levelsOf, reference, scriptOf, wholeReference } from '../call-graph.js';
import { splitIntoTokens } from './count-tokens.js';

const sentence = (number) =>
  `I looked into part ${number} of your request, and here is what I found and did. `;
export const answer = splitIntoTokens([1, 2, 3, 4, 5, 6, 7].map(sentence).join('')).slice(0, 100).join('');

/** Gives `{ calls }` or `{ text }`. It plans if it is offered plans and one step needs another. */
export function writeReply(task, { messages, tools }) {
  const levels = levelsOf(task.steps);
  const replies = messages.filter(({ role }) => role === 'assistant').length;
  const schemaOf = (name) => tools.find((tool) => tool.function.name === name)?.function.parameters;
  if (levels.length > 1 && schemaOf('create_plan'))
    return replies
      ? { text: answer }
      : { calls: [{ name: 'create_plan', args: { goal: task.goal, script: scriptOf(task.steps) } }] };
  if (replies === levels.length) return { text: answer };

  const results = {};
  for (const { role, tool_call_id, content } of messages)
    if (role === 'tool') results[tool_call_id] = parse(content);
  const calls = levels[replies].flatMap(({ id, tool, args, forEach }) =>
    (forEach ? fillIn(forEach, results) : [undefined]).map((item, index) => ({
      id: forEach ? `${id}_${index}` : id,
      name: tool,
      args: asTyped(fillIn(args, { ...results, item }), schemaOf(tool)),
    })),
  );
  return { calls };
}

/** Puts literal values, out of the results that were really sent, in place of references. */
function fillIn(value, results) {
  const lookUp = (path) => {
    const found = keysOf(path).reduce((at, key) => (Array.isArray(at) ? at.at(key) : at?.[key]), results);
    if (found === undefined) throw new Error(`The model was sent nothing for ${path}.`);
    return found;
  };
  return JSON.parse(JSON.stringify(value), (_, part) => {
    if (typeof part !== 'string') return part;
    const [whole, path] = wholeReference.exec(part) ?? [];
    return whole ? lookUp(path) : part.replace(reference, (_, path) => String(lookUp(path)));
  });
}

/** Some gold graphs give "7" for a number. A model that reads the schema writes 7. */
function asTyped(args, { properties }) {
  const isScalar = (key) => ['number', 'integer', 'boolean'].includes(properties[key]?.type);
  return Object.fromEntries(
    Object.entries(args).map(([key, value]) => [key, isScalar(key) ? parse(value) : value]),
  );
}

/** The loop sends a result that is a string as it is. */
function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
