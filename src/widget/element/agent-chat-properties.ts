import { LitElement, type PropertyValues } from 'lit';
import { property } from 'lit/decorators.js';
import type { AgentOptions, Model, SavedTask } from '../../sdk/index.js';
import { ignore } from '../ignore.js';
import type { CustomStrings } from '../locales/replace-strings.js';
import type { Renderers } from '../results/renderer.js';

/** Reads a limit. Anything but a number stays text, for the agent to refuse, so that a typo never means no limit. */
function count(text: string | null): number | string | undefined {
  if (text === null) return undefined;
  return /^\s*(\d+|Infinity)\s*$/.test(text) ? Number(text) : text;
}

/** Reads the named attribute as JSON. */
const json = (name: string) => (text: string | null) => {
  try {
    return text ? JSON.parse(text) : undefined;
  } catch (error) {
    return ignore(`the ${name} attribute is not JSON (${error})`, undefined);
  }
};

/** Everything that an owner can set on `<agent-chat>`. */
export class AgentChatProperties extends LitElement {
  /** The proxy, or any OpenAI-compatible base URL. */
  @property() endpoint?: string;
  /** One of the proxy's aliases or, as a property, a model object. */
  @property() model?: string | Model;
  /** Who the assistant is and how it should behave. */
  @property() instructions?: string;
  /** Keeps this element's conversations apart from another's. Changing it, `tenant` or `user` makes a new agent. */
  @property() name?: string;
  /** Keeps one user's conversations apart by organisation. */
  @property() tenant?: string | number;
  /** Whose conversations these are. Needed only where the endpoint does not verify who is signed in. */
  @property() user?: string | number;
  /** Keeps conversations on a session server: at this address or, with no value, the `endpoint`. Changing it makes a new agent. */
  @property() sync?: string | boolean;
  /** Whether the model plans: `always`, `never`, or `auto` to let it choose. */
  @property() planning?: 'auto' | 'always' | 'never';
  /** The visitor sees each plan before it starts. */
  @property({ attribute: 'review-plans', type: Boolean }) reviewPlans?: boolean;
  /** What the page shows now: text, data, or a function that is asked before each model call. */
  @property({ attribute: false }) context?: AgentOptions['context'];
  /** Extra request headers, or a function that gives them. */
  @property({ attribute: false }) headers?: AgentOptions['headers'];
  /** Any other agent options. `tools`, `journal` and `retentionDays` are read when the agent is made. */
  @property({ attribute: false }) options?: AgentOptions;

  /** Bounds on one run. The six properties that set one limit each win over it. */
  @property({ attribute: false }) limits?: AgentOptions['limits'];
  /** Requests to the model in one run. */
  @property({ attribute: 'max-model-calls', converter: count }) maxModelCalls?: number;
  /** Tool executions in one run. */
  @property({ attribute: 'max-tool-calls', converter: count }) maxToolCalls?: number;
  /** Input plus output tokens in one run. */
  @property({ attribute: 'max-tokens', converter: count }) maxTokens?: number;
  /** Steps in one plan. */
  @property({ attribute: 'max-plan-steps', converter: count }) maxPlanSteps?: number;
  /** Time for one tool call, unless the tool sets its own. */
  @property({ attribute: 'tool-timeout-ms', converter: count }) toolTimeoutMs?: number;
  /** Working time for one run. */
  @property({ attribute: 'run-timeout-ms', converter: count }) runTimeoutMs?: number;

  /** `inline` in the page, `floating` over its corner, or `docked` along its side. */
  @property({ reflect: true, useDefault: true }) mode: 'inline' | 'floating' | 'docked' = 'inline';
  /** Whether a floating or docked panel is open. */
  @property({ type: Boolean, reflect: true }) open = false;
  /** `light`, `dark`, or `auto` to follow the device. */
  @property({ reflect: true, useDefault: true }) theme: 'auto' | 'light' | 'dark' = 'auto';
  /** The panel's title. Default: Assistant. */
  @property() heading?: string;
  /** The hint in the empty text field. */
  @property() placeholder?: string;
  /** Messages and saved tasks offered as buttons while the conversation is empty (JSON in the attribute). */
  @property({ converter: json('starters') }) starters: readonly (string | SavedTask)[] = [];
  /** Replaces any of the words that a visitor reads or hears (JSON in the attribute). */
  @property({ converter: json('strings') }) strings?: CustomStrings;
  /** How tools' results and approval cards are shown, by tool name. */
  @property({ attribute: false }) renderers?: Renderers;
  /** The origins, separated by spaces, whose images load without being asked for. */
  @property({ attribute: 'image-origins' }) imageOrigins = '';
  /** Whether visitors can comment on a bad answer and report a conversation. Default: only with `sync`. */
  @property() reports?: boolean | '' | 'true' | 'false';
  /** What visitors may attach: `text`, `image`, both with a space between, or `none`. */
  @property() attachments = 'text';
}

/** Reads a setting that may be on or off. Frameworks write `true`, `false` and a bare attribute as text. */
export function readSwitch<Value>(value: Value): Value | boolean {
  return typeof value === 'string' && /^\s*(true|false)?\s*$/i.test(value) ? !/f/i.test(value) : value;
}

/** The words of a list such as `image-origins`. An array does as well. */
export const wordsOf = (list: unknown): string[] => String(list ?? '').match(/[^\s,]+/g) ?? [];

/** The rest of a task is checked when it is opened. */
export const isStarterList = (list: unknown): boolean =>
  Array.isArray(list) && list.every((item) => typeof (item?.script ? item.name : item) === 'string');

const choices = {
  mode: ['inline', 'floating', 'docked'],
  theme: ['auto', 'light', 'dark'],
  attachments: ['text', 'image', 'none'],
};

/** Logs any invalid value among the panel's changed properties. The agent checks its own options. */
export function reportMistakes(element: AgentChatProperties, changed: PropertyValues) {
  for (const name of ['mode', 'theme', 'attachments'] as const) {
    if (!changed.has(name) || !element[name]) continue;
    for (const word of name === 'attachments' ? wordsOf(element[name]) : [element[name]]) {
      if (choices[name].includes(word)) continue;
      ignore(`${name} "${word}" is not one of ${choices[name].join(', ')}`, undefined);
    }
  }
  for (const origin of changed.has('imageOrigins') ? wordsOf(element.imageOrigins) : []) {
    if (!/^https?:\/\/[^*]+$/i.test(origin)) {
      ignore(`image-origins "${origin}" is not an origin such as https://cdn.example`, undefined);
    }
  }
  if (changed.has('starters') && !isStarterList(element.starters ?? [])) {
    ignore('starters must be a list of texts, or of tasks with a name and a script', undefined);
  }
}
