import { css, html, nothing } from 'lit';
import { actionStyles, renderAction } from '../../controls/action-button.js';
import { alertStyles } from '../../controls/base.styles.js';
import { icon } from '../../controls/icon.js';
import { showHidden } from '../../controls/show-hidden.js';
import type { WidgetElement } from '../../controls/widget-element.js';
import { addStyles } from '../../lazy.js';
import { allStrings } from '../../locales/all-english.js';
import type { ShellStrings } from '../../locales/english/shell.js';
import type { DraftFiles } from '../draft-files.js';
import { fileLimits } from './limits.js';
import type { FileNote } from './read-file.js';

const noteStyles = css`
  .alert { margin-bottom: 8px; padding: 10px; padding-inline: 12px 6px; line-height: 1.4; }
  .alert > div { flex: 1; gap: 6px; max-height: 24vh; overflow-y: auto; }
  .alert samp { display: block; margin-top: 4px; padding-inline-start: 8px; border-inline-start: 2px solid; font: inherit; white-space: pre-wrap; }
  .alert .action { margin-top: -4px; }
`;

const dropStyles = css`
  .drop {
    position: absolute; inset: 8px; display: grid; place-content: center; justify-items: center; gap: 6px; padding: 24px;
    text-align: center; font-weight: 600; pointer-events: none;
    background: color-mix(in srgb, var(--_accent) 7%, var(--_background));
    border: 2px dashed var(--_accent); border-radius: calc(var(--_radius) * 0.75);
  }
  .drop svg { width: 28px; height: 28px; color: var(--_accent-text); }
  .drop .muted { font-weight: 400; }
`;

const maxNotes = fileLimits.files;

/** Why files were refused, or may be lost. */
export function renderFileNotes(host: WidgetElement<ShellStrings>, files: DraftFiles, dismiss: () => void) {
  addStyles(host, actionStyles);
  addStyles(host, alertStyles);
  addStyles(host, noteStyles);
  const strings = allStrings(host.strings);
  const wordsOf = ({ name: whole, reason, encoding = '', parts = 1 }: FileNote) => {
    const name = showHidden(shorten(whole));
    if (reason !== 'tiled' && reason !== 'shrunk')
      return strings.fileNotes[reason](name, { ...fileLimits, encoding });
    const { tiled, shrunk } = strings.imageNotes;
    return [parts > 1 && tiled(name, parts), reason === 'shrunk' && shrunk(name)].filter(Boolean).join(' ');
  };
  const lines: unknown[] = files.notes
    .slice(0, maxNotes)
    .map((note) => [wordsOf(note), note.sample && html`<samp dir="auto">${showHidden(note.sample)}</samp>`]);
  if (files.notes.length > maxNotes) lines.push(strings.andMore(files.notes.length - maxNotes));
  if (files.unsaved && files.list.length) lines.push(strings.filesNotSaved);
  return html`<div class="alert warning">
    ${icon('alert')}
    <div tabindex="0">${lines.map((line) => html`<p>${line}</p>`)}</div>
    ${files.notes.length ? renderAction({ icon: 'close', label: strings.dismiss, run: dismiss }) : nothing}
  </div>`;
}

/** Covers the panel while files are held over it. */
export function renderDropZone(host: WidgetElement<ShellStrings>) {
  addStyles(host, dropStyles);
  const strings = allStrings(host.strings);
  return html`<div class="drop">
    ${icon('clip')}<p>${strings.dropFiles}</p><p class="muted">${strings.fileLimits(host.setup.attachments, fileLimits)}</p>
  </div>`;
}

function shorten(name: string): string {
  const characters = [...name];
  return characters.length > 48
    ? `${characters.slice(0, 32).join('')}…${characters.slice(-12).join('')}`
    : name;
}
