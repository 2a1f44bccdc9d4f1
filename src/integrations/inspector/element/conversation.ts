import { html, nothing, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { flatten, type Span, type Trace } from '../trace/span.js';
import { indented, renderError, renderFacts, renderValue } from './details.js';
import { clip, clock, count, counted, label, statusName, toneOf } from './format.js';

/** Shows the run at a position among the session's. */
type Choose = (index: number) => void;

const turnsInPage = 50;
const mostWords = 4000;
const mostErrors = 3;
const mostReports = 5;
const mostChanges = 20;

/** A record's text is never Markdown here, so it can hold no link and no image. */
const words = (text: string): TemplateResult =>
  html`<div class="words" dir="auto">${clip(text, mostWords)}</div>`;

/** The messages and answers of the page of runs that holds the chosen one. */
export function renderConversation(runs: Span[], chosen: number, choose: Choose): TemplateResult {
  const from = chosen - (chosen % turnsInPage);
  const to = from + turnsInPage;
  const turn = (run: Span, offset: number): unknown => {
    const index = from + offset;
    return guard([run, index === chosen], () => renderTurn(run, index, index === chosen, choose));
  };
  return html`<section class="conversation" aria-label="Conversation" tabindex="0">
    ${from ? html`<button @click=${() => choose(from - 1)}>${counted(from, 'earlier run')}</button>` : nothing}
    <ol>${runs.slice(from, to).map(turn)}</ol>
    ${to < runs.length ? html`<button @click=${() => choose(to)}>${counted(runs.length - to, 'later run')}</button>` : nothing}
  </section>`;
}

function renderTurn(run: Span, index: number, isChosen: boolean, choose: Choose): TemplateResult {
  const { message, attachments } = run.input as { message: string; attachments?: string[] };
  const answer: string | undefined = Object(run.output).text;
  const { rating, ratingComment, error } = run;
  // A plan or a step repeats the error of the call inside it, and a run that of its last model call.
  const isCause = (span: Span): boolean =>
    !!span.error &&
    !['skipped', 'stopped'].includes(span.status) &&
    (span.error.code !== error?.code || span.error.message !== error.message) &&
    !span.children.some((child) => child.error?.message === span.error?.message);
  const causes = flatten(run).filter(isCause);
  const more = causes.length - mostErrors;
  return html`<li class="turn" aria-current=${isChosen}>
    <div class="line ${toneOf(run)}">
      <h3>Run ${count(index + 1)}</h3>
      <span class="badge status">${statusName(run)}</span>
      ${run.replaced ? html`<span class="badge">Replaced</span>` : nothing}
      <span class="muted">${clock(run.startedAt)}</span>
      <button aria-pressed=${isChosen} aria-label="Steps of run ${count(index + 1)}" @click=${() => choose(index)}>Steps</button>
    </div>
    <dl class="said">
      <dt>${message || attachments ? 'Visitor' : 'Action'}</dt><dd>${words(message || (attachments ? '' : run.title))}</dd>
      ${attachments ? html`<dt>Files</dt><dd>${words(attachments.join(', '))}</dd>` : nothing}
      <dt>Assistant</dt><dd>${answer ? words(answer) : html`<span class="muted">No answer</span>`}</dd>
      ${rating ? html`<dt class=${rating}>Thumbs ${rating}</dt><dd>${ratingComment ? words(ratingComment) : html`<span class="muted">No comment</span>`}</dd>` : nothing}
    </dl>
    ${causes.slice(0, mostErrors).map((span) => span.error && renderError(span.error, 300, span.kind === 'model' ? 'Model' : label(span)))}
    ${more > 0 ? html`<p class="muted">Its steps have ${counted(more, 'more error')}.</p>` : nothing}
    ${error ? renderError(error, 300) : nothing}
  </li>`;
}

export function renderReports({ reports, runs }: Trace): unknown {
  const report = ({ createdAt, runId, comment }: Trace['reports'][number]): TemplateResult => {
    const index = runs.findIndex(({ id }) => id === runId);
    return html`<div class="report">
      <p><strong>Reported by the visitor</strong> <span class="muted">${clock(createdAt)}${index < 0 ? '' : `, after run ${count(index + 1)}`}</span></p>
      ${comment ? words(comment) : nothing}
    </div>`;
  };
  const more = reports.length - mostReports;
  return html`
    ${more > 0 ? html`<p class="muted">The session's download has ${counted(more, 'earlier report')}.</p>` : nothing}
    ${reports.slice(-mostReports).map(report)}
  `;
}

/** The page's context at Send, and then each thing that a model call was told of the page that differs from the last. */
export function renderPageContext(run: Span): TemplateResult {
  const { context = null, path } = run;
  const asText = (write: typeof indented): string => (typeof context === 'string' ? context : write(context));
  const calls = flatten(run).filter(({ kind }) => kind === 'model');
  const changes: { call: Span; number: number }[] = [];
  let last: unknown = `Page: ${asText(JSON.stringify)}`;
  for (const [index, call] of calls.entries()) {
    if (call.context === undefined || call.context === last) continue;
    changes.push({ call, number: index + 1 });
    last = call.context;
  }
  const more = changes.length - mostChanges;
  return html`
    <h3>Page context</h3>
    ${renderFacts({ 'Sent from': path })}
    ${context === null ? html`<p class="muted">The page gave no context at Send.</p>` : renderValue('At Send', asText(indented))}
    ${changes.slice(0, mostChanges).map(({ call, number }) => renderValue(`Told to model call ${count(number)}`, call.context, call.path === path ? '' : `On ${clip(call.path ?? '')}`))}
    ${more > 0 ? html`<p class="muted">Each model call's details have the rest: ${counted(more, 'more change')}.</p>` : nothing}
  `;
}
