import type { Json } from '../../base/json.js';

/** One result of a check. An error blocks; a warning is shown. */
export interface Finding {
  /** Stable, such as `unknown_tool`. */
  code: string;
  severity: 'error' | 'warning';
  message: string;
  /** The id of the step that it is about. */
  step?: string;
}

/** Of the rules that match a call, the strictest holds. `allow` only lifts the default rules. */
export interface Verdict {
  action: 'allow' | 'warn' | 'ask' | 'deny';
  /** Why, in words for the visitor. The model reads it too. */
  message?: string;
  /** Who an `ask` goes to. Default: `visitor`. */
  by?: 'visitor' | 'outside';
}

/** Every test that is given must hold. */
export interface Condition {
  equals?: Json;
  oneOf?: readonly Json[];
  noneOf?: readonly Json[];
  above?: number;
  below?: number;
}

/** A rule as plain data. It matches a call if every field that is given does; a list means any of them. */
export interface JsonRule extends Verdict {
  tool?: string | readonly string[];
  tag?: string | readonly string[];
  role?: string | readonly string[];
  unlessRole?: string | readonly string[];
  /** By argument path, such as `amount` or `ids.length`. */
  args?: Readonly<Record<string, Condition>>;
  /** On how many calls of the tool the run has made and planned. */
  calls?: Condition;
}

export interface RuledCall {
  tool: string;
  tags: readonly string[];
  roles: readonly string[];
  // biome-ignore lint/suspicious/noExplicitAny: one rule reads the arguments of many tools
  args: any;
  calls: number;
}

/** A function is asked only once a call's arguments are known. If it throws, the call is refused. */
export type Rule = JsonRule | ((call: RuledCall) => Verdict | Verdict['action'] | undefined);

export interface CheckRequest {
  /** `plan`: a script's steps before any runs, with the arguments that are literals. `call`: one call, just before it runs. */
  stage: 'plan' | 'call';
  steps: readonly { id: string; tool?: string; args?: Json; instruction?: string }[];
  signal: AbortSignal;
}

/** An owner's own check. `severity` defaults to `error`, and a check that throws or hangs blocks. */
export type Check = (
  request: CheckRequest,
) => readonly CheckFinding[] | undefined | Promise<readonly CheckFinding[] | undefined>;

type CheckFinding = Pick<Finding, 'message'> & Partial<Finding>;
