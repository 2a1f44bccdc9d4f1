import { html, nothing } from 'lit';
import { guard } from 'lit/directives/guard.js';
import type { CallState, RunPart, RunState } from '../../sdk/index.js';
import type { WidgetElement } from '../controls/widget-element.js';
import { results } from '../transcript/lazy-parts.js';
import { chartTool } from './chart-tool.js';
import { type Renderer, type Renderers, renderersOf } from './renderer.js';

export interface Shown {
  call: CallState;
  renderer: Renderer;
}

const builtIn: Renderers = {
  [chartTool.name]: ({ args: { type, title, labels, series } }) => ({ type, title, labels, series }),
};

/** What a script returned, or one list of it. */
export interface Returned {
  id: string;
  title: string;
  /** The list's key in the returned object. */
  key?: string;
  value: unknown;
  kind: 'rows' | 'answer';
}

/**
 * What a run shows in the conversation: the results that the site owner has renderers for, and the rows that its scripts
 * returned. Give `answer` for a run that no model words. All that its script returned is then shown, under that title.
 */
export function renderShownResults(host: WidgetElement, run: RunState, answer?: { title: string }) {
  const shown = shownIn(run.parts, { ...builtIn, ...host.setup.renderers });
  const returned = returnedIn(run, answer);
  if (!shown.length && !returned.length) return nothing;
  const plain = () =>
    [...shown.map(({ call }) => call.result), ...returned.map(({ value }) => value)].map(
      (value) => html`<agent-chat-value .value=${value}></agent-chat-value>`,
    );
  // Unless a result has come, the tables are left alone.
  const inputs = [
    ...shown.flatMap(({ call, renderer }) => [call.result, renderer]),
    ...returned.map(({ value }) => value),
  ];
  const render = () =>
    html`<agent-chat-results .shown=${guard(inputs, () => shown)} .returned=${guard([...inputs, answer?.title], () => returned)}></agent-chat-results>`;
  return host.lazily(results, render, plain);
}

function returnedIn({ parts }: RunState, answer?: { title: string }): Returned[] {
  const plans = parts.flatMap((part) => (part.kind === 'plan' ? part.plan : []));
  return plans.flatMap(({ id, goal, scripts }) =>
    scripts.flatMap(({ status, result, altered, tables = [] }, index): Returned[] => {
      // A script does not know what the visitor unticked or corrected. The receipt does.
      if (status !== 'succeeded' || altered || result === undefined || result === null) return [];
      if (answer) return [{ id: `${id} ${index}`, title: answer.title, value: result, kind: 'answer' }];
      return tables.map(({ key, rows: value }) => ({
        id: `${id} ${index} ${key}`,
        title: goal,
        key,
        value,
        kind: 'rows',
      }));
    }),
  );
}

function shownIn(parts: readonly RunPart[], renderers: Renderers): Shown[] {
  /** The calls of one step. As a table, the calls of a loop are its rows. */
  const ofStep = (calls: readonly CallState[]): Shown[] => {
    const renderer = renderersOf(renderers, calls[0]?.tool).result;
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
