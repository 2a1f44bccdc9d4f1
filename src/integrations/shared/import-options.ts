import { isObject } from '../../sdk/base/json.js';
import type { AgentError, Tool } from '../../sdk/index.js';
import { mustBe, type OptionRules, rules } from './option-rules.js';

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
  target: mustBe(
    'an agent, or an <agent-chat> that has been defined',
    (target) => typeof Object(target).registerTool === 'function',
  ),
  prefix: mustBe(
    'at most 32 letters, digits, "_" or "-", starting with a letter or "_"',
    (prefix) => typeof prefix === 'string' && /^([A-Za-z_][\w-]{0,31})?$/.test(prefix),
  ),
  filter: rules.filter,
  overrides: mustBe('an object, keyed by tool name', isObject),
  trustHints: rules.flag,
  onError: rules.callback,
};
