import type { LitElement } from 'lit';
import type { AgentInspector, AgentSupport } from '../integrations/inspector/index.js';
import type { Agent } from '../sdk/index.js';
import type { AgentChatProperties } from '../widget/element/agent-chat-properties.js';

/** The properties that a class of element adds to Lit's, as a template may set them. */
type SettingsOf<Element> = {
  [Name in Exclude<keyof Element, keyof LitElement>]?: Element[Name] | undefined;
};

export type ChatSettings = SettingsOf<AgentChatProperties & { agent: Agent }>;

export type InspectorSettings = SettingsOf<AgentInspector>;

export type SupportSettings = SettingsOf<AgentSupport>;
