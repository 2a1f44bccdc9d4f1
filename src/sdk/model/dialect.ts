import { mergeSchemas, portableSchema } from '../../shared/portable-schema.js';
import { fitCallIds, offersNoReasoning, stripped } from '../../shared/repair-request.js';
import type { Json, JsonObject } from '../base/json.js';
import type { ModelMessage, ModelRequest } from './model.js';

type Body = ModelRequest & {
  stream_options?: object;
  max_completion_tokens?: number;
  reasoning_effort?: string;
};
type Change = (body: Body) => Body;

/** How requests must differ from standard Chat Completions for one model: at most one change for each field or feature. */
export interface Dialect {
  changes: Record<string, Change>;
  fit(body: Body): Body;
}

const echoedFields = ['reasoning_content', 'reasoning', 'reasoning_details', 'extra_content'];
const saysMissing = /missing|required|must be (passed|provided|included)/i;
const saysUnknown = /support|deprecated|only|unknown|unrecogni[sz]ed|not (permitted|allowed)|unexpected/i;
const namesSchema =
  /function_?declarations|invalid schema for function|tools\W+\d+\W.*(parameters|schema)|exclusiveM|additionalProperties|propertyNames/i;

/**
 * Extends `known` with the repairs that might satisfy an endpoint which refused `sent`, if any. `changed` holds the
 * repairs that were already tried on this request, so that none is tried twice, and gains the new ones.
 */
export function repairDialect(
  known: Dialect | undefined,
  objection: string,
  sent: Body,
  changed: Set<string>,
): Dialect | undefined {
  const helpful = [...repairs(objection, sent)].filter(
    ([subject, change]) => !changed.has(subject) && JSON.stringify(change(sent)) !== JSON.stringify(sent),
  );
  if (!helpful.length) return undefined;
  for (const [subject] of helpful) changed.add(subject);
  const changes = { ...known?.changes, ...Object.fromEntries(helpful) };
  return { changes, fit: (body) => Object.values(changes).reduce((fitted, change) => change(fitted), body) };
}

function* repairs(objection: string, sent: Body): Iterable<[subject: string, change: Change]> {
  const names = (field: string): boolean => new RegExp(`\\b${field}\\b`).test(objection);
  for (const field of echoedFields.filter(names)) {
    const isWanted = saysMissing.test(objection) || !sent.messages.some((message) => field in message);
    if (field === 'reasoning_content' && isWanted) yield [field, requireReasoning];
    else if (!saysMissing.test(objection))
      yield [field, (body) => mapReplies(body, (message) => stripped(message, [field]))];
  }
  if (names('stream_options') || names('include_usage')) {
    yield ['stream_options', ({ stream_options: _, ...body }) => body];
  }
  // The cap is renamed and never dropped. A complaint about its value is for the site owner to fix.
  if (
    names('max_tokens') &&
    saysUnknown.test(objection) &&
    !/too (large|big)|at most|only/i.test(objection)
  ) {
    yield ['max_tokens', ({ max_tokens: cap, ...body }) => ({ ...body, max_completion_tokens: cap })];
  }
  if (names('temperature') && saysUnknown.test(objection)) {
    yield ['temperature', ({ temperature: _, ...body }) => body];
  }
  if (offersNoReasoning.test(objection)) {
    yield ['reasoning_effort', (body) => ({ ...body, reasoning_effort: body.tools && 'none' })];
  }
  if (/reasoning input|\bthinking\b/i.test(objection)) yield ['thinking', dropThinking];
  if (/tool[ _](call|use)\W*[ _]ids?\b/i.test(objection)) yield ['ids', renumberCalls];
  if (namesSchema.test(objection)) yield ['tools', simplifyTools];
}

function mapReplies(body: Body, change: (message: ModelMessage) => ModelMessage): Body {
  const messages = body.messages.map((message) => (message.role === 'assistant' ? change(message) : message));
  return { ...body, messages };
}

/** A reply that had no reasoning, or was another model's, gets a space: some servers take '' for missing. */
function requireReasoning(body: Body): Body {
  return mapReplies(body, ({ reasoning, ...message }) => ({
    ...message,
    reasoning_content: message.reasoning_content || reasoning || ' ',
  }));
}

function dropThinking(body: Body): Body {
  return mapReplies(body, ({ content, ...message }) => ({
    ...message,
    content: Array.isArray(content) ? (content.find((part) => part.type === 'text')?.text ?? null) : content,
  }));
}

/** Nine letters and digits, unique in the request, suit every provider. */
function renumberCalls(body: Body): Body {
  return { ...body, messages: fitCallIds(body.messages, 'nine-characters') };
}

function simplifyTools(body: Body): Body {
  const tools = body.tools?.map((tool) => {
    const { parameters } = tool.function;
    const maxGrowth = 10 * Math.max(1000, JSON.stringify(parameters).length);
    const copy = portableSchema(parameters, { maxGrowth, isPlain: true });
    return { ...tool, function: { ...tool.function, parameters: copy ? asOneObject(copy) : parameters } };
  });
  return { ...body, tools };
}

/** OpenAI and Anthropic take no union at the top. Its forms become one object, which requires what they all do. */
function asOneObject({ anyOf, ...own }: JsonObject): JsonObject {
  if (!Array.isArray(anyOf)) return own;
  const forms = (anyOf as JsonObject[]).map(asOneObject);
  const variants = new Map<string, Map<string, Json>>();
  for (const [name, schema] of forms.flatMap(({ properties }) => Object.entries<Json>(Object(properties))))
    variants.set(name, (variants.get(name) ?? new Map()).set(JSON.stringify(schema), schema));
  const properties = Object.fromEntries(
    [...variants].map(([name, found]) => [
      name,
      found.size > 1 ? { anyOf: [...found.values()] } : ([...found.values()][0] as Json),
    ]),
  );
  const required = [...variants.keys()].filter((name) =>
    forms.every((form) => [form.required].flat().includes(name)),
  );
  return mergeSchemas([{ type: 'object', properties, required }, own]);
}
