import { isObject, parseExactJson } from '../../sdk/base/json.js';
import { type Effect, type ToolContext, ToolError } from '../../sdk/index.js';
import { errorTextOf, jsonOrText, readContent } from '../shared/tool-content.js';
import { callConvention } from './call-convention.js';
import { type ListedTool, type ModelContext, schemaOf, windowOf } from './model-context.js';
import { toolsOfOthers } from './registrations.js';
import { watchForm } from './watch-form.js';

const openedAnotherPage = 'The form was submitted, and opened another page.';

/** Chromium's words for a form that was never submitted. Any other failure may have come afterwards. */
const neverSubmitted = /^(Form validation failed|Input contains a parameter)/;
const wasReset = /^Tool execution cancelled by a form reset/;

/** The form behind a declarative tool. */
export function formOf(tool: ListedTool): Element | undefined {
  try {
    return [...windowOf(tool).document.querySelectorAll('form[toolname]')].find(
      (form) => form.getAttribute('toolname') === tool.name,
    );
  } catch {
    // It is in a frame of another origin.
    return undefined;
  }
}

export const waitsForVisitor = (form?: Element): boolean => !!form && !form.hasAttribute('toolautosubmit');

/** Calls the tool that has this name now, once. */
export async function executeListed(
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
