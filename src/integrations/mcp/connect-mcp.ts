import { AgentError, type Tool } from '../../sdk/index.js';
import { follow, ImportedTools, oneAtATime } from '../shared/imported-tools.js';
import { callTool } from './call-tool.js';
import { Connection } from './connection.js';
import { describeFault, faultOf } from './faults.js';
import { loadLibrary } from './open-client.js';
import { type McpOptions, readOptions } from './options.js';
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
  const { origin } = settings;
  await loadLibrary();

  const changes = debounced(() => refresh().catch((error) => imported.report(error)));
  const connection = new Connection(settings, changes.ask);
  const imported = new ImportedTools(origin, settings, (offered, effect) => {
    findHeaderPaths(offered.inputSchema);
    return {
      execute: (args, context) =>
        connection.callFor(context.sessionId, () => callTool({ connection, offered, effect, context }, args)),
    };
  });
  const refresh: () => Promise<void> = oneAtATime(async () => {
    const listed = await connection.listTools().catch((error) => {
      throw new AgentError('mcp_unavailable', describeFault(origin, faultOf(error)), { cause: error });
    });
    imported.update(listed);
  });
  const stopFollowing = follow(options.target ?? {}, 'user-change', () => {
    connection.retireSession();
    changes.ask();
  });
  async function close(): Promise<void> {
    stopFollowing();
    changes.stop();
    imported.close();
    await connection.close();
  }

  await refresh().catch(async (error) => {
    await close();
    throw error;
  });
  return {
    get tools() {
      return imported.tools;
    },
    refresh,
    close,
  };
}

const shortestMs = 100;
const longestMs = 30_000;
/** After this much quiet, the next request is met promptly again. */
const quietMs = 5000;

/**
 * Debounces `work`, with a delay that doubles while requests keep coming. A server that
 * announces a change whenever it is read, or loses every session, is then not read without pause.
 */
function debounced(work: () => void): { ask(): void; stop(): void } {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let pauseMs = shortestMs;
  let lastAt = -Infinity;
  let isStopped = false;
  return {
    ask() {
      if (timer || isStopped) return;
      pauseMs = Date.now() - lastAt > quietMs ? shortestMs : Math.min(2 * pauseMs, longestMs);
      timer = setTimeout(() => {
        timer = undefined;
        lastAt = Date.now();
        work();
      }, pauseMs);
    },
    stop() {
      isStopped = true;
      clearTimeout(timer);
    },
  };
}
