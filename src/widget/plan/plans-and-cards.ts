import { CardElement } from '../cards/card-element.js';
import { ValueElement } from '../controls/value.js';
import { defineElements } from '../element/define-elements.js';
import { PlanElement, ScriptElement } from './plan.js';
import { StepElement } from './step.js';

defineElements({
  'agent-chat-value': ValueElement,
  'agent-chat-step': StepElement,
  'agent-chat-script': ScriptElement,
  'agent-chat-plan': PlanElement,
  'agent-chat-card': CardElement,
});
