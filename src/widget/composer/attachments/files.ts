import { nothing, type ReactiveControllerHost } from 'lit';
import { type Attachment, attachmentLimits } from '../../../sdk/index.js';
import type { WidgetElement } from '../../controls/widget-element.js';
import { extras } from '../../lazy-parts.js';
import type { ShellStrings } from '../../locales/shell-english.js';

/** What the visitor is told. `imageMegabytes` is for a file as chosen, before it is scaled down. */
export const fileLimits = {
  files: attachmentLimits.files,
  textCharacters: attachmentLimits.textCharacters,
  imageMegabytes: 25,
};

/** A message's files, if it has any. See `renderChips`. */
export function renderFiles(
  host: WidgetElement<ShellStrings>,
  files?: readonly Attachment[],
  remove?: (file: Attachment) => void,
) {
  return files?.length ? host.lazily(extras, ({ renderChips }) => renderChips(host, files, remove)) : nothing;
}

export interface Offer {
  file: File;
  isFolder?: boolean;
}

/** The files of a drop or a paste. Only during the event can a folder be told from a file. */
export function offersOf(transfer: DataTransfer | null): Offer[] {
  return [...(transfer?.items ?? [])].flatMap((item) => {
    const file = item.getAsFile();
    return file ? [{ file, isFolder: item.webkitGetAsEntry()?.isDirectory }] : [];
  });
}

/** Lets files be dropped anywhere on an element. Dragged text and links are left alone. */
export class FileDrop {
  /** Whether files are being held over the element. */
  hovering = false;

  constructor(
    host: ReactiveControllerHost & HTMLElement,
    isOn: () => boolean,
    take: (offers: Offer[]) => void,
  ) {
    const listener = (event: DragEvent) => {
      if (!isOn() || !event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      // The page may have a drop zone of its own.
      event.stopPropagation();
      this.hovering = event.type === 'dragenter' || event.type === 'dragover';
      host.requestUpdate();
      if (event.type === 'drop') take(offersOf(event.dataTransfer));
    };
    for (const type of ['dragenter', 'dragover', 'dragleave', 'drop'] as const)
      host.addEventListener(type, listener);
  }
}
