import { oneLine } from '../read-sections.js';

const controls = ['aria-controls', 'popovertarget', 'data-target', 'data-bs-target', 'href'];
const panels = '[hidden=until-found], [role=tabpanel], [role=region][aria-labelledby], dt + dd';
const panelClass = /answer|accordion|collaps|tab-?pane/i;
const staffClass = /staff|internal|admin|draft|private/i;

/** In this DOM, `remove` takes time for each sibling, and replacing does not. */
export function removeAll(elements: Element[]): void {
  for (const element of elements)
    element.parentNode?.replaceChild(element.ownerDocument.createTextNode(''), element);
}

export const isHidden = (element: Element): boolean =>
  element.hasAttribute('hidden') ||
  /(^|;)\s*(display\s*:\s*none|visibility\s*:\s*(hidden|collapse))/i.test(
    element.getAttribute('style') ?? '',
  );

const isQuestion = (element: Element): boolean =>
  /question|toggle/i.test(element.getAttribute('class') ?? '') ||
  /[?？؟][\s\p{S}]*$/u.test(element.textContent.slice(-200));

/** Whether it is the only thing under a question, or comes right after a button that expands something. */
function isAnswer({ previousElementSibling: before, nextElementSibling: after }: Element): boolean {
  if (!before || isHidden(before)) return false;
  const toggle = '[aria-expanded]:not([aria-controls]), [onclick], [class*=faq] button';
  if (before.matches(toggle) || before.lastElementChild?.matches(toggle)) return true;
  return isQuestion(before) && (!after || isQuestion(after) || /^H[1-6R]$/.test(after.tagName));
}

/**
 * Removes what is hidden for good, such as a note for staff, and gives its text. What a visitor can open stays,
 * such as a tab or the answer to a question.
 */
export function removeHidden(root: Element): string[] {
  const hidden: Element[] = [];
  const opened = new Set<string>();
  const visit = (element: Element): void => {
    const names = `${element.id} ${element.getAttribute('class')}`;
    const canOpen = (): boolean =>
      opened.has(element.id) ||
      (!staffClass.test(names) && (element.matches(panels) || panelClass.test(names) || isAnswer(element)));
    if (isHidden(element) && !canOpen()) {
      hidden.push(element);
      return;
    }
    for (const name of controls)
      for (const id of element.getAttribute(name)?.match(/[^\s#]+/g) ?? []) opened.add(id);
    for (const child of Array.from(element.children)) visit(child);
  };
  for (const child of Array.from(root.children)) visit(child);
  removeAll(hidden);
  return hidden.map(({ textContent }) => oneLine(textContent)).filter(Boolean);
}
