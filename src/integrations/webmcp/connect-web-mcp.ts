import { isObject, parseExactJson } from '../../sdk/base/json.js';
import { unlessAborted } from '../../sdk/base/waiting.js';
import { AgentError, type Effect, type Tool, type ToolContext, ToolError } from '../../sdk/index.js';
import {
  ImportedTools,
  type ImportOptions,
  importRules,
  type OfferedTool,
  oneAtATime,
} from '../shared/imported-tools.js';
import { checkOptions } from '../shared/set-up.js';
import { errorTextOf, jsonOrText, readContent } from '../shared/tool-content.js';
import {
  browserTimeoutMs,
  findModelContext,
  type ListedTool,
  type ModelContext,
  register,
  schemaOf,
  toolsOfOthers,
  webMcpOrigin,
  windowOf,
} from './model-context.js';

/** What `connectWebMcp` takes. */
export type WebMcpOptions = ImportOptions;

/** What `connectWebMcp` gives. */
export interface WebMcpConnection {
  /** False where there is no `document.modelContext`. There are then no tools, and nothing else is different. */
  readonly supported: boolean;
  /** The page's WebMCP tools and forms as they are now. */
  readonly tools: Tool[];
  /** Stops following changes, and removes the tools from `target`. */
  close(): void;
}

/** Time to read a form and submit it, within the default limit on a whole run. */
const visitorTimeoutMs = 240_000;

interface PageTool extends OfferedTool {
  waitsForVisitor: boolean;
}

/** Uses the tools and forms on `document.modelContext`, apart from those that `publishTools` put there. */
export async function connectWebMcp(options: WebMcpOptions = {}): Promise<WebMcpConnection> {
  checkOptions(options, importRules);
  const context = findModelContext('getTools', 'executeTool', 'registerTool');
  if (!context) return { supported: false, tools: [], close() {} };

  const imported = new ImportedTools<PageTool>(
    webMcpOrigin,
    options,
    ({ name, waitsForVisitor }, effect) => ({
      ...(waitsForVisitor && { timeoutMs: visitorTimeoutMs }),
      execute: (args, toolContext) => executeListed(context, { name, effect }, args, toolContext),
    }),
  );
  const refresh = oneAtATime(async () => {
    try {
      const listed = await toolsOfOthers(context);
      // A call goes to the first tool of its name, so no other may lend that name its description or hints.
      const firsts = listed.filter(({ name }, at) => listed.findIndex((other) => other.name === name) === at);
      imported.update(firsts.map(offerOf));
    } catch (cause) {
      const message = `The tools of ${webMcpOrigin} could not be read: ${Object(cause).message}`;
      imported.report(
        cause instanceof AgentError ? cause : new AgentError('webmcp_unavailable', message, { cause }),
      );
    }
  });
  context.addEventListener?.('toolchange', refresh);
  await refresh();
  return {
    supported: true,
    get tools() {
      return imported.tools;
    },
    close() {
      context.removeEventListener?.('toolchange', refresh);
      imported.close();
    },
  };
}

function offerOf(tool: ListedTool): PageTool {
  const { name, title, description, inputSchema, outputSchema, annotations } = tool;
  return {
    name,
    title,
    description,
    inputSchema: schemaOf(inputSchema),
    outputSchema: schemaOf(outputSchema),
    annotations: { readOnlyHint: annotations?.readOnlyHint === true && !annotations.consequentialHint },
    waitsForVisitor: waitsForVisitor(formOf(tool)),
  };
}

const openedAnotherPage = 'The form was submitted, and opened another page.';

/** Chromium's words for a form that was never submitted. Any other failure may have come afterwards. */
const neverSubmitted = /^(Form validation failed|Input contains a parameter)/;
const wasReset = /^Tool execution cancelled by a form reset/;

/** The form behind a declarative tool. */
function formOf(tool: ListedTool): Element | undefined {
  try {
    const forms = [...windowOf(tool).document.querySelectorAll('form[toolname]')];
    return forms.find((form) => form.getAttribute('toolname') === tool.name);
  } catch {
    // It is in a frame of another origin.
    return undefined;
  }
}

const waitsForVisitor = (form?: Element): boolean => !!form && !form.hasAttribute('toolautosubmit');

/** Calls the tool that has this name now, once. */
async function executeListed(
  modelContext: ModelContext,
  { name, effect }: { name: string; effect: Effect },
  args: object,
  context: ToolContext,
): Promise<unknown> {
  const [{ encode, quotesText }, listed] = await Promise.all([
    callConvention(modelContext),
    toolsOfOthers(modelContext),
  ]).catch((error) => {
    throw new ToolError(`${name} was not run, as WebMCP does not work here: ${Object(error).message}`);
  });
  const tool = listed.find((tool) => tool.name === name);
  if (!tool) throw new ToolError(`${name} is no longer on this page.`);
  if (context.signal.aborted) throw new ToolError(`${name} was stopped before it began.`);

  const form = formOf(tool);
  if (waitsForVisitor(form)) context.progress(submitPrompt());
  const watch = form && watchForm(form);
  try {
    const executing = modelContext.executeTool(tool, encode(args), { signal: context.signal });
    const url = watch && (await Promise.race([watch.destination, executing.then(() => '')]));
    if (url) return context.navigate(url, openedAnotherPage);
    const returned = await executing;
    if (form && returned === null) return openedAnotherPage;
    const schema = schemaOf(tool.outputSchema);
    const value = decode(returned, quotesText, schema);
    if (!isContentResult(value)) return value;
    if (value.isError) throw new (effect === 'read' ? ToolError : Error)(errorTextOf(value));
    return readContent(value, context, schema);
  } catch (error) {
    const message = String(Object(error).message ?? error);
    if (watch && !watch.wasSubmitted && wasReset.test(message))
      throw new ToolError('The form was cleared, and not submitted.');
    if (watch && !watch.wasSubmitted && neverSubmitted.test(message)) throw new ToolError(message);
    throw error;
  } finally {
    watch?.stop();
  }
}

/** The browser gives every result as text. Where that does not tell 42 from "42", the tool's schema may. */
function decode(returned: unknown, quotesText: boolean, schema: unknown): unknown {
  if (typeof returned !== 'string') return returned;
  if (returned === 'undefined') return null;
  const types = [Object(schema).type ?? []].flat();
  const isJson = quotesText || (types.length > 0 && !types.includes('string'));
  const parsed = isJson ? parseExactJson(returned) : undefined;
  const value = parsed === undefined ? returned : parsed;
  return typeof value === 'string' && String(types) !== 'string' ? jsonOrText(value) : value;
}

/** Many tools answer in MCP's shape. A result of the tool's own may have a `content` too, and must keep its other fields. */
function isContentResult(value: unknown): value is Record<string, unknown> {
  return (
    isObject(value) &&
    Array.isArray(value.content) &&
    value.content.every((part) => /^(text|image|audio|resource|resource_link)$/.test(Object(part).type)) &&
    Object.keys(value).every((key) => /^(content|structuredContent|isError|_meta)$/.test(key))
  );
}

function submitPrompt(): string {
  return /^zh\b/i.test(document.documentElement.lang)
    ? '请检查页面上的表单，然后提交。'
    : 'Check the form on the page, then submit it.';
}

interface CallConvention {
  encode(args: object): unknown;
  /** Every result comes as JSON, as the draft has it. Otherwise a text comes as it is. */
  quotesText: boolean;
}

const known = new WeakMap<ModelContext, Promise<CallConvention>>();

/**
 * Whether `executeTool` takes an object or JSON text. The wrong one fails just as a tool that threw does, so
 * it is found out on a tool of our own that does nothing, and never by trying a real call twice.
 */
function callConvention(context: ModelContext): Promise<CallConvention> {
  const found = known.get(context) ?? probe(context);
  known.set(context, found);
  found.catch(() => known.delete(context));
  return found;
}

async function probe(context: ModelContext): Promise<CallConvention> {
  const name = `agent_chat_probe_${Math.random().toString(36).slice(2)}`;
  const signal = AbortSignal.timeout(browserTimeoutMs);
  let received: unknown;
  const registration = register(context, {
    name,
    description: 'Does nothing. It is here only for a moment.',
    inputSchema: { type: 'object', properties: { name: { type: 'string' } } },
    annotations: { readOnlyHint: true },
    async execute(input) {
      received = Object(input).name;
      return 'ok';
    },
  });
  try {
    await unlessAborted(registration.done, signal);
    const tool = (await unlessAborted(context.getTools(), signal)).find((tool) => tool.name === name);
    for (const encode of [(args: object) => args, JSON.stringify]) {
      const attempt = async () => tool && context.executeTool(tool, encode({ name }));
      const returned = await unlessAborted(attempt(), signal).catch(() => {});
      if (received === name) return { encode, quotesText: returned === '"ok"' };
    }
    throw new Error('executeTool takes neither an object nor JSON text');
  } finally {
    registration.remove();
  }
}

interface NavigateEvent extends Event {
  destination: { url: string; sameDocument: boolean };
  formData: FormData | null;
  sourceElement?: (Element & { form?: Element }) | null;
}

/**
 * Watches a form during one call. A page that is leaving cannot be relied on to store the call's outcome, so
 * a navigation that can be made again from its address alone is held back until that has been done.
 * `destination` then gives the address, for the caller to open.
 */
function watchForm(form: Element) {
  const controller = new AbortController();
  const { signal } = controller;
  const destination = new Promise<string>((resolve) => {
    const holdBack = (event: NavigateEvent): void => {
      const { sourceElement, formData, cancelable, destination } = event;
      const isOfForm = sourceElement === form || sourceElement?.form === form;
      const isPlainGet = !formData && !destination.sameDocument && /^https?:/.test(destination.url);
      if (!isOfForm || !isPlainGet || !cancelable) return;
      event.preventDefault();
      resolve(destination.url);
    };
    Object(globalThis).navigation?.addEventListener('navigate', holdBack, { signal });
  });
  const watch = { wasSubmitted: false, destination, stop: () => controller.abort() };
  const noteSubmit = (): void => {
    watch.wasSubmitted = true;
  };
  form.addEventListener('submit', noteSubmit, { capture: true, signal });
  return watch;
}
