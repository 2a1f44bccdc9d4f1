import { AgentChat } from './agent-chat.js';
import { CardElement } from './components/card.js';
import { ComposerElement } from './components/composer.js';
import { CopyElement } from './components/copy-button.js';
import { MarkdownElement } from './components/markdown.js';
import { EditorElement } from './components/message-editor.js';
import { PanelElement } from './components/panel.js';
import { PlanElement } from './components/plan.js';
import { ProgressElement } from './components/progress.js';
import { RunElement } from './components/run.js';
import { ScriptElement } from './components/script.js';
import { StepElement } from './components/step.js';
import { TranscriptElement } from './components/transcript.js';
import { ValueElement } from './components/value.js';
import type { AgentChatEventMap } from './controllers/agent-link.js';
import { listenForInput } from './controllers/own-input.js';
import { defineElements } from './define-elements.js';

export type { CustomStrings } from './locales/replace-strings.js';
export { chartTool } from './results/chart-tool.js';
export type {
  ChartView,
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

// The outer element comes last: defining it renders the ones already on the page.
const elements = {
  'agent-chat-value': ValueElement,
  'agent-chat-copy': CopyElement,
  'agent-chat-markdown': MarkdownElement,
  'agent-chat-step': StepElement,
  'agent-chat-script': ScriptElement,
  'agent-chat-plan': PlanElement,
  'agent-chat-progress': ProgressElement,
  'agent-chat-card': CardElement,
  'agent-chat-editor': EditorElement,
  'agent-chat-run': RunElement,
  'agent-chat-transcript': TranscriptElement,
  'agent-chat-composer': ComposerElement,
  'agent-chat-panel': PanelElement,
  'agent-chat': AgentChat,
};

if (globalThis.document) {
  listenForInput(window);
  defineElements(elements);
}
