import type { AgentEvents } from '../../api/agent.js';
import type { Settings } from '../../api/settings.js';
import type { RunDraft } from '../../format/events.js';
import type { SessionLog } from '../../journal/session-log.js';
import type { LiveReply } from '../../presence/live-reply.js';
import type { Tab } from '../../presence/tab.js';
import type { ToolRegistry } from '../../tools/registry.js';
import type { Conversation, Run } from '../fold/conversation.js';

/** What all the sessions of an agent share. */
export interface AgentRuntime {
  settings(): Settings;
  tools: ToolRegistry;
  tab: Tab;
  /**
   * Asked before anything is done in the user's name. It waits while that cannot be verified, and resolves to
   * false if someone else is signed in or `signal` aborts. It never rejects.
   */
  confirmUser(signal: AbortSignal): Promise<boolean>;
  emit<Type extends keyof AgentEvents>(type: Type, event: AgentEvents[Type]): void;
}

export interface SessionRuntime extends AgentRuntime {
  log: SessionLog;
  live: LiveReply;
}

/** What an effect is given, for as long as this tab drives the run. */
export interface RunContext extends SessionRuntime {
  /** The run as it is now. */
  run(): Run;
  /** Aborts when this tab stops driving: the run ended, the page left, or another tab took over. */
  signal: AbortSignal;
  /** True until the first model call after taking over a run, when the page's tools may still be coming. */
  isNewToPage: boolean;
  /** Appends an event only if this tab still drives, and `holds` is true of the very state that it is added to. */
  commit(
    event: RunDraft | RunDraft[] | ((run: Run) => RunDraft | RunDraft[]),
    holds?: (run: Run, conversation: Conversation) => boolean,
  ): Promise<boolean>;
  /** Appends what came of a call, whoever drives by now, and keeps it even if storage fails. */
  commitOutcome(event: RunDraft): Promise<boolean>;
}
