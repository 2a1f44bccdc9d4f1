import { hasFunctions } from '../../sdk/base/expectations.js';
import { isObject, type Json, type JsonObject, mapValues, mayBeRounded } from '../../sdk/base/json.js';
import { type Agent, AgentError, assertTool, type Effect, type Tool } from '../../sdk/index.js';
import { notifyOwner, type OptionRules, rules } from './option-rules.js';

/** A tool as its source describes it. None of this has been checked. */
export interface OfferedTool {
  name: string;
  title?: string;
  description?: string;
  inputSchema?: unknown;
  outputSchema?: unknown;
  annotations?: {
    readOnlyHint?: boolean;
    idempotentHint?: boolean;
    destructiveHint?: boolean;
    title?: string;
  };
}

/** An agent, `<agent-chat>`, or anything else that takes tools. */
export interface ToolTarget {
  registerTool(tool: Tool): () => void;
}

/** How tools that someone else describes become yours. */
export interface ImportOptions {
  /** The agent or `<agent-chat>` to keep the tools registered on. */
  target?: ToolTarget;
  /**
   * Put before every name. Give each server its own.
   *
   * Between sources, the first to register a name keeps it. Rules name a tool as it is registered.
   */
  prefix?: string;
  /** The names to use, or a test. Default: all. */
  filter?: readonly string[] | ((tool: OfferedTool) => boolean);
  /** Your own tool fields, by the server's name for the tool. */
  overrides?: Readonly<Record<string, Partial<Omit<Tool, 'execute' | 'workflow' | 'origin'>>>>;
  /** Believes `readOnlyHint` and `idempotentHint`. Default: false. */
  trustHints?: boolean;
  /** Gets errors, such as a tool left out. Default: a console warning. */
  onError?(error: AgentError): void;
}

export const importRules: OptionRules<ImportOptions> = {
  target: [
    (target) => hasFunctions(target, 'registerTool'),
    'an agent, or an <agent-chat> that has been defined',
  ],
  prefix: [
    (prefix) => typeof prefix === 'string' && /^([A-Za-z_][\w-]{0,31})?$/.test(prefix),
    'at most 32 letters, digits, "_" or "-", starting with a letter or "_"',
  ],
  filter: rules.filter,
  overrides: [isObject, 'an object, keyed by tool name'],
  trustHints: rules.flag,
  onError: rules.callback,
};

const acceptedByProviders = /^[A-Za-z_][\w-]{0,63}$/;

/** The engine and the panel give these names a meaning of their own. */
const builtIn =
  /^(create_plan|revise_plan|find_tools(_2)?|ask_user|read_more|await_sub_agent|cancel_sub_agent|showChart)$/;

/**
 * A name that every provider accepts. It depends on nothing but the tool's own, so a call that was stored
 * before a reload finds the same tool after it, whatever else is listed by then.
 */
export function importedName(own: string, prefix = ''): string {
  const name = prefix + own;
  if (acceptedByProviders.test(name) && !builtIn.test(name)) return name;
  const readable = name.replace(/[^\w-]+/g, '_').replace(/^(?=[\d-])/, '_');
  return `${readable.slice(0, 56)}_${fingerprint(own)}`;
}

/** FNV-1a, since plain-HTTP pages have no `crypto.subtle`. */
export function fingerprint(text: string): string {
  const bytes = new TextEncoder().encode(text);
  const hash = bytes.reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), 0x811c9dc5);
  return (hash >>> 0).toString(36);
}

/** A model is offered only the likely ones, but each takes the page time to register. */
export const maxTools = 2000;
const maxDescriptionCharacters = 2000;
const maxTitleCharacters = 100;

interface Entry {
  tool: Tool;
  /** The source's definition as JSON, to tell whether it has changed. */
  said: string;
  unregister?: () => void;
}

/** The tools of one source, kept in step with its list and registered on the owner's target. */
export class ImportedTools<Offered extends OfferedTool> {
  #entries = new Map<string, Entry>();
  #reported = new Set<string>();
  #isClosed = false;

  constructor(
    private readonly origin: string,
    private readonly options: ImportOptions,
    /** What the source adds to a tool: at least `execute`. */
    private readonly behaviour: (offered: Offered, effect: Effect) => Partial<Tool>,
  ) {}

  get tools(): Tool[] {
    return [...this.#entries.values()].map(({ tool }) => tool);
  }

  /** A faulty tool is reported and left out. Throws, and changes nothing, if there are too many. */
  update(listed: Offered[]): void {
    if (this.#isClosed) return;
    const { origin } = this;
    const { filter, target } = this.options;
    const named = listed.filter((offered) => typeof offered?.name === 'string' && offered.name);
    // Sorted, so that the prompt stays the same when only the order of the list changes.
    const wanted = named
      .filter((offered) => isChosen(filter, offered))
      .sort((a, b) => (a.name < b.name ? -1 : +(a.name > b.name)));
    if (wanted.length > maxTools) {
      const message = `${origin} has ${wanted.length} tools. Choose at most ${maxTools} with filter.`;
      throw new AgentError('too_many_tools', message);
    }
    const problems = named.length < listed.length ? [`Left out a tool of ${origin} that has no name.`] : [];
    const next = new Map<string, Entry>();
    for (const offered of wanted) {
      try {
        const tool = this.#build(offered);
        if (next.has(tool.name)) throw new Error('another of its tools has that name');
        const said = JSON.stringify(offered);
        const known = this.#entries.get(tool.name);
        next.set(
          tool.name,
          known?.said === said ? known : { tool, said, unregister: target?.registerTool(tool) },
        );
      } catch (error) {
        const name = JSON.stringify(offered.name.slice(0, 100));
        problems.push(`Left out ${name} of ${origin}: ${causeOf(error)}.`);
      }
    }
    this.#replace(next);
    for (const problem of problems)
      if (!this.#reported.has(problem)) this.report(new AgentError('invalid_tool', problem));
    this.#reported = new Set(problems);
  }

  report(error: AgentError): void {
    if (!this.#isClosed) notifyOwner(this.options.onError, error);
  }

  close(): void {
    this.#isClosed = true;
    this.#replace(new Map());
  }

  /** New versions are registered before old ones go, so that a changed tool is never missing. */
  #replace(next: Map<string, Entry>): void {
    const before = this.#entries;
    this.#entries = next;
    for (const [name, entry] of before) if (next.get(name) !== entry) entry.unregister?.();
  }

  #build(offered: Offered): Tool {
    const { prefix, overrides = {}, trustHints } = this.options;
    const given = Object.hasOwn(overrides, offered.name) ? overrides[offered.name] : undefined;
    const own = definedFields(given);
    const hints = (trustHints && offered.annotations) || {};
    const hinted =
      hints.readOnlyHint === true ? 'read' : hints.idempotentHint === true ? 'idempotent' : 'write';
    const effect = own.effect ?? hinted;
    const name = importedName(offered.name, prefix);
    const title = cut(offered.title) || cut(offered.annotations?.title);
    const tool: Tool = {
      name,
      title: title || (name === offered.name ? undefined : cut(offered.name)),
      description: cut(offered.description, maxDescriptionCharacters) || title || name,
      inputSchema: own.inputSchema ?? importedSchema(offered.inputSchema ?? {}, 'inputSchema'),
      effect,
      ...this.behaviour(offered, effect),
      ...own,
      origin: this.origin,
    };
    assertTool(tool);
    return withOutputSchema(tool, offered.outputSchema);
  }
}

/** An override that is `undefined` changes nothing. */
export const definedFields = (given?: Partial<Tool>): Partial<Tool> =>
  Object.fromEntries(Object.entries(given ?? {}).filter(([, value]) => value !== undefined));

/** Why a tool was refused, as the end of a sentence. */
export const causeOf = (error: unknown): string =>
  String((error as Error).message)
    .replace(/^Tool .*?: |\.$/g, '')
    .slice(0, 300);

type Filter<Item> = readonly string[] | ((item: Item) => boolean);

export const isChosen = <Item extends { name: string }>(filter: Filter<Item> | undefined, item: Item) =>
  typeof filter === 'function' ? filter(item) : (filter?.includes(item.name) ?? true);

/** A faulty `outputSchema` is ignored, since the tool works without one. */
function withOutputSchema(tool: Tool, schema: unknown): Tool {
  if (!schema || tool.outputSchema) return tool;
  try {
    const described = { ...tool, outputSchema: importedSchema(schema, 'outputSchema') };
    assertTool(described);
    return described;
  } catch {
    return tool;
  }
}

export function cut(text: unknown, length = maxTitleCharacters): string {
  const whole = typeof text === 'string' ? text.trim() : '';
  return whole.length > length ? `${whole.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` : whole;
}

const maxSchemaCharacters = 20_000;

const holdsData = /^(const|enum|default|examples|required|dependentRequired)$/;
const namesSchemas = /^(properties|\$defs|definitions|dependentSchemas|dependencies)$/;

/** Someone else's JSON Schema, made safe to check against here. Throws if it is no object or is too long. */
function importedSchema(schema: unknown, field: string): Record<string, unknown> {
  if (!isObject(schema) || '~standard' in schema) throw new Error(`its ${field} is not a JSON Schema object`);
  if (JSON.stringify(schema).length > maxSchemaCharacters)
    throw new Error(`its ${field} is over ${maxSchemaCharacters} characters`);
  // The source fills in such a default itself, with all its digits.
  const exact = JSON.stringify(schema, (key, value) =>
    key === 'default' && mayBeRounded(value) ? undefined : value,
  );
  return withoutPatterns(JSON.parse(exact)) as Record<string, unknown>;
}

const hasPattern = (part: unknown): boolean => /"pattern(Properties)?":/.test(JSON.stringify(part) ?? '');

/**
 * A third party's regular expression can freeze the page, or be in a dialect that JavaScript refuses. The model
 * is told of it, and the source checks it. What is left must accept all that the original did.
 */
function withoutPatterns(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(withoutPatterns);
  if (!isObject(schema) || !hasPattern(schema)) return schema;
  const { pattern, patternProperties, ...kept }: Record<string, unknown> = schema;
  if (pattern) kept.description = `${kept.description ?? ''} Must match /${pattern}/.`.trim();
  const dropped = [
    patternProperties && ['additionalProperties', 'unevaluatedProperties'],
    hasPattern(kept.not) && ['not'],
    hasPattern(kept.if) && ['if', 'then', 'else'],
    hasPattern(kept.oneOf) && ['oneOf'],
  ].flat();
  if (hasPattern(kept.oneOf)) kept.anyOf ??= kept.oneOf;
  for (const keyword of dropped) if (typeof keyword === 'string') delete kept[keyword];
  // What was dropped may have listed keys, which must not now count as unknown.
  if (patternProperties || (schema.if && !kept.if)) kept.additionalProperties ??= true;
  return mapValues(kept as JsonObject, (value, keyword) => {
    if (holdsData.test(keyword)) return value;
    return namesSchemas.test(keyword) && isObject(value)
      ? mapValues(value, withoutPatterns)
      : withoutPatterns(value);
  });
}

/** Serialises `work`. Calls that come while it runs share one further run, so the newest result wins. */
export function oneAtATime(work: () => Promise<void>): () => Promise<void> {
  let running: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | undefined;
  return () => {
    if (!next) {
      next = running.then(() => {
        next = undefined;
        return work();
      });
      running = next.catch(() => {});
    }
    return next;
  };
}

/** Listens to an agent or an `<agent-chat>`. A `target` of the site owner's own may have neither's events. */
export function follow(target: object, name: 'user-change' | 'tools-change', listener: () => void) {
  const source: Partial<Agent & EventTarget> = target;
  if (source.on) return source.on(name, listener);
  source.addEventListener?.(`agent-${name}`, listener);
  return () => source.removeEventListener?.(`agent-${name}`, listener);
}
