import { nothing } from 'lit';
import type { Attachment } from '../../../sdk/index.js';
import type { WidgetElement } from '../../controls/widget-element.js';
import { extras } from '../../lazy-parts.js';
import type { ShellStrings } from '../../locales/shell-english.js';

/** A message's files, if it has any. See `renderChips`. */
export function renderFiles(
  host: WidgetElement<ShellStrings>,
  files?: readonly Attachment[],
  remove?: (file: Attachment) => void,
) {
  return files?.length ? host.lazily(extras, ({ renderChips }) => renderChips(host, files, remove)) : nothing;
}
