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
  /** Has the tools registered on it, kept in step with their source, and removed by `close`. */
  target?: ToolTarget;
  /** Put before every name, as in `crm_`, to keep sources apart. */
  prefix?: string;
  /** The tools to use, by their own names or by a test. Default: all. */
  filter?: readonly string[] | ((tool: OfferedTool) => boolean);
  /** Your own fields for a tool, by its own name. They win over all that the source says. */
  overrides?: Readonly<Record<string, Partial<Omit<Tool, 'execute' | 'workflow' | 'origin'>>>>;
  /** Believe the source about which tools only read or are harmless. Otherwise each is a write that asks first. */
  trustHints?: boolean;
  /** Hears of a tool that was left out or a list that could not be read. Default: a console warning. */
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
