import type { DetailedHTMLProps, HTMLAttributes } from 'react';
import type { AgentInspector, AgentSupport } from '../integrations/inspector/index.js';
import type { AgentChat, AgentChatEventMap } from '../widget/index.js';
import type { ChatSettings, InspectorSettings, SupportSettings } from './settings.js';

type Tag<Element> = DetailedHTMLProps<HTMLAttributes<Element>, Element>;

type Hyphenated<Name> = Name extends `${infer First}${infer Rest}`
  ? `${First extends Lowercase<First> ? First : `-${Lowercase<First>}`}${Hyphenated<Rest>}`
  : '';

/** TypeScript lets any hyphenated name through in JSX, and checks its value only if it is declared. */
type ChatAttributes = { [Name in keyof ChatSettings as Hyphenated<Name>]: ChatSettings[Name] };

/** React listens for whatever follows `on`, exactly as it is written. */
type ChatListeners = {
  [Type in keyof AgentChatEventMap as `on${Type}`]?: ((event: AgentChatEventMap[Type]) => void) | undefined;
};

/** The props of `<agent-chat>` in React 19. */
export type AgentChatProps = Tag<AgentChat> & ChatSettings & ChatAttributes & ChatListeners;

/** The props of `<agent-inspector>` in React 19. */
export type AgentInspectorProps = Tag<AgentInspector> & InspectorSettings;

declare module 'react' {
  namespace JSX {
    interface IntrinsicElements {
      'agent-chat': AgentChatProps;
      'agent-inspector': AgentInspectorProps;
      'agent-support': Tag<AgentSupport> & SupportSettings;
    }
  }
}
