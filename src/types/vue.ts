import type { HTMLAttributes, PublicProps } from 'vue';
import type { AgentInspector, AgentSupport } from '../integrations/inspector/index.js';
import type { AgentChat, AgentChatEventMap } from '../widget/index.js';
import type { ChatSettings, InspectorSettings, SupportSettings } from './settings.js';

/** Vue's tools read a tag's types from the instance of a component. `$props` does not exist at run time. */
type Tag<Element, Props> = new () => Element & { $props: Props };

type CamelCase<Name> = Name extends `${infer Word}-${infer Rest}`
  ? `${Word}${Capitalize<CamelCase<Rest>>}`
  : Name & string;

/** They check `@agent-run-end` against `onAgentRunEnd`. */
type ChatListeners = {
  [Type in keyof AgentChatEventMap as CamelCase<`on-${Type}`>]?: (event: AgentChatEventMap[Type]) => void;
};

/** The props of `<agent-chat>` in a Vue template. */
export type AgentChatProps = Omit<HTMLAttributes, keyof ChatSettings> &
  PublicProps &
  ChatSettings &
  ChatListeners;

/** The props of `<agent-inspector>` in a Vue template. */
export type AgentInspectorProps = HTMLAttributes & PublicProps & InspectorSettings;

declare module 'vue' {
  interface GlobalComponents {
    'agent-chat': Tag<AgentChat, AgentChatProps>;
    'agent-inspector': Tag<AgentInspector, AgentInspectorProps>;
    'agent-support': Tag<AgentSupport, HTMLAttributes & PublicProps & SupportSettings>;
  }
}
