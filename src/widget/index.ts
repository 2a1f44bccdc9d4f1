import { CardElement } from './cards/card.js';
import { ComposerElement } from './composer/composer.js';
import { CopyElement } from './controls/copy-button.js';
import { ValueElement } from './controls/value.js';
import { AgentChat } from './element/agent-chat.js';
import type { AgentChatEventMap } from './element/agent-link.js';
import { defineElements } from './element/define-elements.js';
import { listenForInput } from './element/input-isolation.js';
import { MarkdownElement } from './markdown/markdown.js';
import { PanelElement } from './panel/panel.js';
import { PlanElement } from './plan/plan.js';
import { ProgressElement } from './plan/progress.js';
import { ScriptElement } from './plan/script.js';
import { StepElement } from './plan/step.js';
import { EditorElement } from './transcript/message-editor.js';
import { RunElement } from './transcript/run.js';
import { TranscriptElement } from './transcript/transcript.js';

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
