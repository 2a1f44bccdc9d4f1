// What the simulated model writes. It knows each task's graph and never errs, for either side.
import { splitIntoTokens } from './count-tokens.js';

const sentence = 'I looked into your request, and here is what I found and what has been done about it. ';
export const answer = splitIntoTokens(sentence.repeat(10)).slice(0, 100).join('');

const reference = /\{\{([^}]+)\}\}/g;

/** The arguments of `create_plan`, with all that the system prompt asks for. */
function writePlan({ goal, steps }) {
  return {
    goal,
    steps: steps.map(({ id, title, tool, forEach, args, after }) => ({
      id,
      title,
      tool,
      forEach,
      args,
      after,
    })),
  };
}

/** The steps by depth. All of one level can be called in one reply. */
export function levelsOf(steps) {
  const depthOf = ({ args, forEach, after = [] }) => {
    const paths = [...JSON.stringify([args, forEach]).matchAll(reference)].map(([, path]) => path);
    const named = [...after, ...paths.map((path) => keysOf(path)[0])];
    return 1 + Math.max(0, ...steps.filter(({ id }) => named.includes(id)).map(depthOf));
  };
  const depths = steps.map(depthOf);
  return Array.from({ length: Math.max(...depths) }, (_, level) =>
    steps.filter((_, index) => depths[index] === level + 1),
  );
}

/** Gives `{ calls }` or `{ text }`. It plans if it is offered plans and one step needs another. */
export function writeReply(task, { messages, tools }) {
  const levels = levelsOf(task.steps);
  const replies = messages.filter(({ role }) => role === 'assistant').length;
  const schemaOf = (name) => tools.find((tool) => tool.function.name === name)?.function.parameters;
  if (levels.length > 1 && schemaOf('create_plan'))
    return replies ? { text: answer } : { calls: [{ name: 'create_plan', args: writePlan(task) }] };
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

const keysOf = (path) => path.match(/[^.[\]]+/g);

/** Puts literal values, out of the results that were really sent, in place of references. */
function fillIn(value, results) {
  const lookUp = (path) => {
    const found = keysOf(path).reduce((at, key) => (Array.isArray(at) ? at.at(key) : at?.[key]), results);
    if (found === undefined) throw new Error(`The model was sent nothing for ${path}.`);
    return found;
  };
  return JSON.parse(JSON.stringify(value), (_, part) => {
    if (typeof part !== 'string') return part;
    const [whole, path] = /^\{\{([^}]+)\}\}$/.exec(part) ?? [];
    return whole ? lookUp(path) : part.replace(reference, (_, path) => asText(lookUp(path)));
  });
}

/** Some gold graphs give "7" for a number. A model that reads the schema writes 7. */
function asTyped(args, { properties }) {
  const isScalar = (key) => ['number', 'integer', 'boolean'].includes(properties[key]?.type);
  return Object.fromEntries(
    Object.entries(args).map(([key, value]) => [key, isScalar(key) ? parse(value) : value]),
  );
}

const asText = (value) => (typeof value === 'string' ? value : JSON.stringify(value));

/** The loop sends a result that is a string as it is. */
function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
