import type { CSSProperties, ReactNode } from 'react';
import type { AgentEvents, AgentOptions, Tool } from '../../sdk/index.js';
import type { ChatSettings } from '../../types/settings.js';
import type { ProposedCall, RenderedCall } from '../../widget/index.js';

// biome-ignore lint/suspicious/noExplicitAny: only the owner knows what their tool takes and returns
type Anything = any;

/** What the component of a result gets. The result and the arguments are JSON. */
export type ResultProps<Result = Anything, Args = Anything> = RenderedCall<Result, Args>;

/** What the component of an approval card gets, for one call. It follows the visitor's corrections. */
export type CardProps<Args = Anything> = ProposedCall<Args>;

/** The components that show a tool's calls. */
export interface ToolViews<Args = Anything, Result = Anything> {
  /** Shows a result in the conversation. */
  result?: (props: ResultProps<Result, Args>) => ReactNode;
  /** Shows a call on its approval card, in place of the values that cannot be corrected. */
  card?: (props: CardProps<Args>) => ReactNode;
}

/** Says which `<AgentChat>` a hook is for. */
export interface ChatChoice {
  /** Its `name`. Default: the one around the component, or else the one with no name, or else the only one. */
  chat?: string;
}

type Optional<Fields> = { [Name in keyof Fields]?: Fields[Name] | undefined };

type PascalCase<Name> = Name extends `${infer Word}-${infer Rest}`
  ? `${Capitalize<Word>}${PascalCase<Rest>}`
  : Capitalize<Name & string>;

type Listeners = {
  [Type in keyof AgentEvents as `on${PascalCase<Type>}`]: (event: AgentEvents[Type]) => void;
};

interface OwnProps {
  /** Tools that last as long as the chat. An item that is false or absent is skipped. */
  tools: readonly (Tool | false | null | undefined)[];
  /** The components that show results and approval cards, by tool name. */
  views: Readonly<Record<string, ToolViews | undefined>>;
  /** Tools and the model wait while this is true. */
  loading: boolean;
  /** Called when a floating or docked panel opens or closes. */
  onOpenChange: (open: boolean) => void;
  /** Called when the visitor presses a key or the pointer in the panel. */
  onActivity: () => void;
  /** Elements with a `slot`, such as `welcome`, and components that call the hooks. */
  children: ReactNode;
  id: string;
  className: string;
  style: CSSProperties & { [variable: `--${string}`]: string | number | undefined };
  lang: string;
  dir: string;
  hidden: boolean;
  slot: string;
}

/** The props of `<AgentChat>`: the element's properties, the agent's options, and a listener for each event. */
export type AgentChatProps = Omit<ChatSettings, keyof AgentOptions> &
  Optional<Omit<AgentOptions, 'tools'> & Listeners & OwnProps>;
