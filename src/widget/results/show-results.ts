import { html, nothing } from 'lit';
import type { CallState, RunPart, RunState } from '../../sdk/index.js';
import type { WidgetElement } from '../controls/widget-element.js';
import { results } from '../transcript/lazy-parts.js';
import { chartTool } from './chart-tool.js';
import type { Renderer, Renderers } from './renderer.js';

export interface Shown {
  call: CallState;
  renderer: Renderer;
}

const builtIn: Renderers = {
  [chartTool.name]: ({ args: { type, title, labels, series } }) => ({ type, title, labels, series }),
};

/** The results of a run that the site owner chose to show in the conversation: charts, tables and their own nodes. */
export function renderShownResults(host: WidgetElement, run: RunState) {
  const shown = shownIn(run.parts, new Map(Object.entries({ ...builtIn, ...host.setup.renderers })));
  if (!shown.length) return nothing;
  const plain = () =>
    shown.map(({ call }) => html`<agent-chat-value .value=${call.result}></agent-chat-value>`);
  return host.lazily(results, () => html`<agent-chat-results .shown=${shown}></agent-chat-results>`, plain);
}

function shownIn(parts: readonly RunPart[], renderers: Map<string, Renderer | undefined>): Shown[] {
  /** The calls of one step. As a table, the calls of a loop are its rows. */
  const ofStep = (calls: readonly CallState[]): Shown[] => {
    const renderer = renderers.get(calls[0]?.tool ?? '');
    const inner = calls.flatMap((call) => shownIn(call.parts ?? [], renderers));
    const done = calls.filter(({ status }) => status === 'succeeded');
    if (!renderer || !done[0]) return inner;
    if (renderer !== 'table' || calls.length === 1) {
      return [...inner, ...done.map((call) => ({ call, renderer }))];
    }
    return [...inner, { call: { ...done[0], result: done.flatMap(({ result }) => result ?? []) }, renderer }];
  };
  return parts.flatMap((part) => {
    if (part.kind === 'call') return ofStep([part.call]);
    return part.kind === 'plan' ? part.plan.steps.flatMap(({ calls }) => ofStep(calls)) : [];
  });
}
