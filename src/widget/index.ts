import { AgentChat } from './element/agent-chat.js';
import type { AgentChatEventMap } from './element/agent-link.js';
import { defineElements } from './element/define-elements.js';
import { listenForInput } from './element/input-isolation.js';

export type { CustomStrings } from './locales/replace-strings.js';
export { chartTool } from './results/chart-tool.js';
export type {
  ChartView,
  ProposedCall,
  RenderedCall,
  Renderer,
  Renderers,
  ResultView,
  TableView,
} from './results/renderer.js';
export type { AgentChatEventMap };
export { AgentChat };

declare global {
  // The events bubble and are composed, so any ancestor may listen.
  interface ElementEventMap extends AgentChatEventMap {}
  interface GlobalEventHandlersEventMap extends AgentChatEventMap {}
  interface ShadowRootEventMap extends AgentChatEventMap {}
  interface HTMLElementTagNameMap {
    'agent-chat': AgentChat;
  }
}

if (globalThis.document) {
  listenForInput(window);
  defineElements({ 'agent-chat': AgentChat });
}
