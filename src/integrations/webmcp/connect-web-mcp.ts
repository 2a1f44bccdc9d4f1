import { AgentError, type Tool } from '../../sdk/index.js';
import { type ImportOptions, importRules, type OfferedTool } from '../shared/import-options.js';
import { ImportedTools, oneAtATime } from '../shared/imported-tools.js';
import { checkOptions } from '../shared/set-up.js';
import { executeListed, formOf, waitsForVisitor } from './execute-listed.js';
import { findModelContext, type ListedTool, schemaOf, toolsOfOthers, webMcpOrigin } from './model-context.js';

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
    {
      origin: webMcpOrigin,
      behaviour: ({ name, waitsForVisitor }, effect) => ({
        ...(waitsForVisitor && { timeoutMs: visitorTimeoutMs }),
        execute: (args, toolContext) => executeListed(context, { name, effect }, args, toolContext),
      }),
    },
    options,
  );
  const refresh = oneAtATime(async () => {
    try {
      const listed = await toolsOfOthers(context);
      // A call goes to the first tool of its name, so no other may lend that name its description or hints.
      imported.update(
        listed
          .filter(({ name }, index) => listed.findIndex((other) => other.name === name) === index)
          .map(offerOf),
      );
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
