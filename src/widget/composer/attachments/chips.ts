import { css, html, nothing } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { ref } from 'lit/directives/ref.js';
import { repeat } from 'lit/directives/repeat.js';
import type { Attachment } from '../../../sdk/index.js';
import { actionStyles, renderAction } from '../../controls/action-button.js';
import { icon } from '../../controls/icon.js';
import { showHidden } from '../../controls/show-hidden.js';
import type { WidgetElement } from '../../controls/widget-element.js';
import { addStyles } from '../../lazy.js';
import { allStrings } from '../../locales/all-english.js';
import type { ShellStrings } from '../../locales/english/shell.js';
import { drawThumbnail } from './images.js';

const styles = css`
  .chips { display: flex; flex-wrap: wrap; gap: 6px; min-width: 0; margin: 0; padding: 0; list-style: none; }
  .chip {
    display: flex; align-items: center; gap: 6px; min-width: 0; max-width: min(100%, 230px); padding: 4px; font-size: 0.9em;
    background: var(--_surface); border: 1px solid var(--_line); border-radius: calc(var(--_radius) * 0.65);
  }
  .chip bdi { padding-inline: 2px 6px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
  .chip bdi:not(:last-child) { padding-inline-end: 0; }
  .picture {
    position: relative; display: grid; place-items: center; flex: none; width: 34px; height: 34px; overflow: hidden;
    color: var(--_accent-text); background: color-mix(in srgb, var(--_accent) 12%, var(--_background));
    border-radius: calc(var(--_radius) * 0.42);
  }
  .picture canvas { position: absolute; inset: 0; width: 100%; height: 100%; }
`;

/** A message's files. With `remove`, each has a button that calls it. */
export function renderChips(
  host: WidgetElement<ShellStrings>,
  files: readonly Attachment[],
  remove?: (file: Attachment) => void,
) {
  addStyles(host, actionStyles);
  addStyles(host, styles);
  const strings = allStrings(host.strings);
  const chip = (file: Attachment) => html`<li class="chip">
    <span class="picture" aria-hidden="true">
      ${file.kind === 'image' ? [icon('image'), guard([file.url], () => renderThumbnail(file.url))] : icon('file')}
    </span>
    <bdi title=${file.name}>${showHidden(file.name)}</bdi>
    ${remove ? renderAction({ icon: 'close', label: strings.removeFile(file.name), run: () => remove(file) }) : nothing}
  </li>`;
  return html`<ul class="chips" aria-label=${strings.attachments}>${repeat(files, chip)}</ul>`;
}

function renderThumbnail(url: string) {
  const draw = (canvas?: Element) => {
    if (!(canvas instanceof HTMLCanvasElement)) return;
    // Where the picture cannot be drawn, the icon beneath it shows.
    drawThumbnail(canvas, url).catch(() => {});
  };
  return html`<canvas width="1" height="1" ${ref(draw)}></canvas>`;
}
