import { css, html, nothing } from 'lit';
import type { Fault, ScriptState } from '../../sdk/index.js';
import { icon } from '../controls/icon.js';
import { showHidden } from '../controls/show-hidden.js';
import type { WidgetElement } from '../controls/widget-element.js';
import { addStyles } from '../lazy.js';
import { allStrings } from '../locales/all-english.js';
import { field } from './step-details.js';
import { faultStyles, renderFault } from './step-faults.js';

const styles = css`
  .script { display: grid; grid-template-columns: minmax(0, 1fr); gap: 10px; padding-block: 2px 6px; color: var(--_text); }
  pre {
    max-height: 22em; margin: 0; padding: 8px 0; overflow: auto; tab-size: 2; outline-offset: -2px;
    font: 0.95em/1.5 ui-monospace, Menlo, Consolas, monospace;
    background: var(--_surface); border-radius: calc(var(--_radius) * 0.5);
  }
  code { display: block; width: max-content; min-width: 100%; font: inherit; counter-reset: line; }
  code > * { display: block; padding-right: 10px; color: inherit; }
  code > ::before {
    content: counter(line) / ''; counter-increment: line;
    display: inline-block; width: 3ch; margin-right: 1.5ch; text-align: right; color: var(--_muted);
  }
  mark { background: color-mix(in srgb, var(--_danger) 10%, transparent); box-shadow: inset 2px 0 var(--_danger); }
  .aside .label { margin-bottom: 2px; padding: 0; border: 0; font-weight: 600; }
`;

// A script's fault gets a row of its own, so that it does not read as the fault of the step above.
const endingStyles = css`
  .ending { display: flex; gap: 10px; padding: 6px 12px 8px; line-height: 20px; color: var(--_muted); }
  .ending.failed { color: var(--_danger); }
  .ending svg { margin-top: 2px; }
  .ending .fault { min-width: 0; padding: 0; }
`;

/** A script's code, with the line at fault marked, and what it returned. */
export function renderScript(
  host: WidgetElement,
  { source = '', result, error }: ScriptState,
  label: string,
) {
  addStyles(host, styles);
  const lines = showHidden(source)
    .split(/(?<=\n)/)
    .map((line, index) =>
      index + 1 === error?.fields?.line ? html`<mark>${line}</mark>` : html`<span>${line}</span>`,
    );
  return html`<div class="script">
    <pre part="script" role="group" aria-label=${label} tabindex="0" dir="ltr" translate="no"><code>${lines}</code></pre>
    ${result === undefined ? nothing : field(allStrings(host.strings).result, result)}
  </div>`;
}

/** Why a script ended, where none of its steps says so. */
export function renderScriptFault(host: WidgetElement, fault: Fault) {
  addStyles(host, faultStyles);
  addStyles(host, endingStyles);
  const isFailure = fault.code !== 'changes_requested' && fault.code !== 'plan_outdated';
  // The usual words for this code speak of the site's reply, but this result is the script's own.
  const code = fault.code === 'result_too_large' ? 'data_too_large' : fault.code;
  const status = isFailure ? 'failed' : 'skipped';
  return html`<div class="ending ${status}">${icon(isFailure ? 'cross' : 'dash')}${renderFault({ ...fault, code }, status, allStrings(host.strings))}</div>`;
}
