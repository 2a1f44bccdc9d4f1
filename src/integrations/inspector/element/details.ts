import { html, nothing, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import type { Fault, Json } from '../../../sdk/index.js';
import { flatten, type Span, type Trace } from '../trace/span.js';
import { flagAbove, sumPlanChecks } from '../trace/trace-session.js';
import {
  capitalized,
  clip,
  clock,
  cost,
  count,
  counted,
  label,
  latency,
  percent,
  statusName,
  tokens,
  toneOf,
} from './format.js';

const mostCharacters = 20_000;
const mostCodes = 30;

export function renderDetails(span: Span, now: number): TemplateResult {
  const { kind, usage, error, status } = span;
  const isModel = kind === 'model';
  const replies = flatten(span).filter((inner) => inner.kind === 'model' && inner.status === 'succeeded');
  const models = new Set(replies.map(({ model, name }) => model ?? name));
  const script = kind === 'plan' && Object(span.input).script;
  const isEstimate = isModel && status !== 'succeeded';
  const facts = {
    Latency: latency(span, now),
    Started: status !== 'pending' && clock(span.startedAt),
    Title: kind === 'tool' && span.title !== span.name && span.title,
    Name: (kind === 'agent' || kind === 'workflow') && span.name,
    Attempt: span.attempt ?? (kind === 'tool' && 'None'),
    Model: [...models].join(', '),
    Alias: span.model && span.name,
    Finish: span.finishReason,
    Tokens: usage.tokens > 0 && `${tokens(usage)}${isEstimate ? ', may be an estimate' : ''}`,
    Cost: usage.cost ? cost(usage) : usage.tokens > 0 && 'Not recorded',
    Calls: span.children.length > 0 && `${count(usage.modelCalls)} model, ${count(usage.toolCalls)} tool`,
  };
  return html`
    <div class="heading ${kind} ${toneOf(span)}">
      <span class="kind">${capitalized(kind)}</span>
      <h3><bdi>${label(span)}</bdi></h3>
      <span class="badge status">${statusName(span)}</span>
    </div>
    ${span.note ? html`<p class="muted">${clip(span.note)}</p>` : nothing}
    ${span.replaced ? html`<p class="muted">It was replaced later. What it did was not undone.</p>` : nothing}
    ${error ? renderError(error, mostCharacters) : nothing}
    ${renderFacts(facts)}
    ${script ? renderValue('Script', script) : renderValue('Input', span.input, isModel ? 'Only what was new to this call. Whole prompts are not recorded.' : '')}
    ${renderValue('Output', span.output)}
    ${isModel ? renderValue('Told of the page', span.context) : nothing}
  `;
}

export function renderError({ code, message, fields }: Fault, most: number, source = ''): TemplateResult {
  return html`<p class="problem">
    ${source ? html`<bdi>${source}</bdi>: ` : nothing}<code><bdi>${clip(code)}</bdi></code>
    ${fields?.line ? `Line ${fields.line}: ` : ''}<bdi>${clip(message, most)}</bdi>
  </p>`;
}

/** A fact with no value is left out. */
export function renderFacts(facts: Record<string, string | number | false | undefined>): TemplateResult {
  return html`<dl class="facts">
    ${Object.entries(facts).map(([name, value]) => (value ? html`<dt>${name}</dt><dd><bdi>${clip(String(value), 300)}</bdi></dd>` : nothing))}
  </dl>`;
}

export function renderValue(heading: string, value: Json | undefined, hint = ''): unknown {
  return guard([heading, value, hint], () => {
    if (value === undefined) return nothing;
    const text = asText(value);
    const more = text.length - mostCharacters;
    return html`
      <h4>${heading}</h4>
      ${hint ? html`<p class="muted">${hint}</p>` : nothing}
      <pre>${text.slice(0, mostCharacters)}</pre>
      ${more > 0 ? html`<p class="muted">${count(more)} more characters are in the session's download.</p>` : nothing}
    `;
  });
}

/** A lone message or answer reads better without its quotes and escapes. */
function asText(value: Json): string {
  if (typeof value === 'string') return value;
  const { text, message, task, ...rest } = Object(value);
  const [words, ...others] = [text, message, task].filter((part) => part !== undefined);
  const isLone = typeof words === 'string' && !others.length && !Object.keys(rest).length;
  return isLone ? words : indented(value);
}

/** Indenting can make deeply nested data a hundred times as long. */
export function indented(value: Json): string {
  const text = JSON.stringify(value);
  return text.length > 10 * mostCharacters ? text : JSON.stringify(value, null, 2);
}

export function renderFigures(figures: Record<string, string>): TemplateResult {
  return html`<dl class="figures">
    ${Object.entries(figures).map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}
  </dl>`;
}

export function renderPlanChecks(traces: Trace[]): TemplateResult {
  const { checks, rejected, passRate, repairRate, failureCodes } = sumPlanChecks(traces);
  const figures = {
    'Plans checked': count(checks),
    Rejected: count(rejected),
    'First drafts accepted': percent(passRate),
    'Of the rest, mended': percent(repairRate),
  };
  const table = html`<table>
    <caption>
      Shares are of the ${counted(rejected, 'rejected plan')}, and one plan can fail in several ways.
    </caption>
    <thead><tr><th scope="col">Error code</th><th scope="col">Plans</th><th scope="col">Share</th></tr></thead>
    <tbody>
      ${failureCodes.slice(0, mostCodes).map(
        (failure) => html`<tr class=${failure.flagged ? 'failed' : ''}>
          <th scope="row">
            <code>${clip(failure.code)}</code>
            ${failure.flagged ? html`<span class="badge status">Over ${percent(flagAbove)}</span>` : nothing}
          </th>
          <td>${count(failure.count)}</td>
          <td><span class="meter"><i .style=${`width:${failure.share * 100}%`}></i></span>${percent(failure.share)}</td>
        </tr>`,
      )}
    </tbody>
  </table>`;
  return html`<section class="checks" aria-labelledby="checks">
    <h3 id="checks">Plan checks <span class="muted">across ${counted(traces.length, 'session')}</span></h3>
    ${checks ? renderFigures(figures) : html`<p class="muted">No plan has been checked.</p>`}
    ${rejected ? table : nothing}
  </section>`;
}
