import { type Agent, AgentError, type Tool } from '../../sdk/index.js';
import { ImportedTools } from '../shared/imported-tools.js';
import { oneAtATime } from '../shared/one-at-a-time.js';
import { callTool } from './call-tool.js';
import { Connection } from './connection.js';
import { faultOf, sentence } from './faults.js';
import { listTools } from './list-tools.js';
import { loadLibrary } from './open-client.js';
import { type McpOptions, readOptions } from './options.js';
import { paced } from './paced.js';
import { findHeaderPaths } from './parameter-headers.js';

/** What `connectMcp` gives. */
export interface McpConnection {
  /** The server's tools as they are now. */
  readonly tools: Tool[];
  /** Reads the list again, for a server that does not announce changes. If that fails, the tools stay as they were. */
  refresh(): Promise<void>;
  /** Ends the session, and removes the tools from `target`. */
  close(): Promise<void>;
}

/** Connects to an MCP server and reads its tools. Rejects with `mcp_unavailable`, naming the cause, if it cannot. */
export async function connectMcp(options: McpOptions): Promise<McpConnection> {
  const settings = readOptions(options);
  const { origin, connectTimeoutMs } = settings;
  await loadLibrary();

  const changes = paced(() => refresh().catch((error) => imported.report(error)));
  const connection = new Connection(settings, changes.ask);
  const imported = new ImportedTools(
    {
      origin,
      behaviour(offered, effect) {
        findHeaderPaths(offered.inputSchema);
        return {
          execute: (args, context) =>
            connection.callFor(context.sessionId, () =>
              callTool({ connection, settings, offered, effect }, args, context),
            ),
        };
      },
    },
    settings,
  );
  const refresh: () => Promise<void> = oneAtATime(async () => {
    const listed = await connection
      .repeatable((client) => listTools(client, connectTimeoutMs))
      .catch((error) => {
        throw new AgentError('mcp_unavailable', sentence(origin, faultOf(error)), { cause: error });
      });
    imported.update(listed);
  });
  const stopFollowing = onUserChange(options.target, () => {
    connection.retireSession();
    changes.ask();
  });
  async function close(): Promise<void> {
    stopFollowing();
    changes.stop();
    imported.close();
    await connection.close();
  }

  try {
    await refresh();
  } catch (error) {
    await close();
    throw error;
  }
  return {
    get tools() {
      return imported.tools;
    },
    refresh,
    close,
  };
}

/** The target may be an agent, the element, or something of the owner's that has neither's events. */
function onUserChange(target: Partial<Agent & EventTarget> = {}, listener: () => void): () => void {
  if (target.on) return target.on('user-change', listener);
  target.addEventListener?.('agent-user-change', listener);
  return () => target.removeEventListener?.('agent-user-change', listener);
}
