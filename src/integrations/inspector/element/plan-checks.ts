import { html, nothing, type TemplateResult } from 'lit';
import type { Trace } from '../trace/span.js';
import { flagAbove, sumPlanChecks } from '../trace/sum-plan-checks.js';
import { count, counted, percent } from './format.js';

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
      ${failureCodes.map(
        (failure) => html`<tr class=${failure.flagged ? 'failed' : ''}>
          <th scope="row">
            <code>${failure.code}</code>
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
