/** A docked panel pushes the page aside only if this much of the page is left. */
const narrowestPage = 520;
const dockedWidth = '--agent-chat-docked-width';

const widths = new Map<object, number>();
/** The page's own margin, while ours is in its place. */
let pageMargin: string | undefined;

/** Moves the page aside for the widest open docked panel. A width of 0 withdraws the owner's claim. */
export function claimRoom(owner: object, width: number) {
  if (width && innerWidth - width >= narrowestPage) widths.set(owner, width);
  else widths.delete(owner);
  const { style } = document.documentElement;
  if (widths.size) {
    const room = `${Math.max(...widths.values())}px`;
    pageMargin ??= style.marginInlineEnd;
    // Important, or a reset such as `* { margin: 0 !important }` would leave the page under the panel.
    style.setProperty('margin-inline-end', room, 'important');
    style.setProperty(dockedWidth, room);
  } else if (pageMargin !== undefined) {
    style.setProperty('margin-inline-end', pageMargin);
    style.removeProperty(dockedWidth);
    pageMargin = undefined;
  }
}
