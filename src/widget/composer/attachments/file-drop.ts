import type { ReactiveControllerHost } from 'lit';
import type { Offer } from './read-file.js';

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
