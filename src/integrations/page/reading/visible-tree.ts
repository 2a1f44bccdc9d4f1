import {
  type Field,
  flatChildren,
  flatClosest,
  flatContains,
  readField,
  referenced,
} from '../controls/index.js';

/**
 * An element of the page as it is drawn. All text is read from these and never from the DOM, so what is hidden or
 * private, and therefore has no part, cannot come back through a label, a row or a message.
 */
export interface Part {
  element: Element;
  parent?: Part;
  children: (Part | string)[];
  /** Its ARIA role, `clickable` for what only looks like a control, or empty. */
  role: string;
  isBlock: boolean;
  /** It has `visibility: hidden`, and is kept only for what is visible inside it. */
  isBlank?: boolean;
  /** `spoken` is for screen readers alone, and serves only to name a control. `covered` is behind a dialog or a menu. */
  sight: 'seen' | 'spoken' | 'covered';
  field?: Field;
  /** It keeps its role and what is inside it, and can be pressed as well, as a table's row can. */
  isClickable?: boolean;
  /** It is a field's label, its error or one of its pieces, so it is not listed again. */
  serves?: 'label' | 'error' | 'field';
}

export interface VisibleTree {
  root: Part;
  /** In the page's order. */
  parts: Map<Element, Part>;
}

const neverRead =
  'agent-chat, agent-inspector, [data-agent-private], script, style, template, noscript, datalist, object, video, audio';

const rows = 'tr, [role=row]';

const tagRoles: Record<string, string> = {
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, 'heading'])),
  button: 'button',
  summary: 'button',
  dialog: 'dialog',
  fieldset: 'group',
  form: 'form',
  iframe: 'frame',
  img: 'img',
  li: 'listitem',
  nav: 'navigation',
  output: 'status',
  progress: 'progressbar',
  search: 'search',
  table: 'table',
  td: 'cell',
  th: 'columnheader',
  tr: 'row',
};
const roleAliases: Record<string, string> = {
  alertdialog: 'dialog',
  grid: 'table',
  treegrid: 'table',
  gridcell: 'cell',
  rowheader: 'cell',
  none: '',
  presentation: '',
};
const pressable = /^(button|link|tab|menuitem\w*|option|treeitem|radio|clickable)$/;

export const isPressable = ({ role }: Part): boolean => pressable.test(role);
export const isControl = (part: Part): boolean => !!part.field || isPressable(part);
export const isToggle = ({ field }: Part): boolean => /^(checkbox|switch|radio)$/.test(field?.kind ?? '');
export const isPicture = ({ element }: Part): boolean => element.matches('img, svg, [role=img]');
export const isPart = (child: Part | string): child is Part => typeof child !== 'string';

/** The part itself or its nearest ancestor that passes the test. */
export function closest(part: Part | undefined, test: (part: Part) => unknown): Part | undefined {
  while (part && !test(part)) part = part.parent;
  return part;
}

/** The outermost parts below this one that pass the test. Nothing inside one that `stop` accepts is looked at. */
export function below(part: Part, test: (part: Part) => unknown, stop?: (part: Part) => unknown): Part[] {
  const found: Part[] = [];
  const visit = ({ children }: Part): void => {
    for (const child of children.filter(isPart))
      if (test(child)) found.push(child);
      else if (!stop?.(child)) visit(child);
  };
  visit(part);
  return found;
}

function roleOf(element: Element): string {
  const given = element.getAttribute('role')?.trim().split(' ')[0];
  const role = given && Object.hasOwn(roleAliases, given) ? roleAliases[given] : given;
  if (role) return role;
  if (element.matches('a[href], area[href]')) return 'link';
  if (element.matches('input:is([type=button], [type=submit], [type=reset], [type=image])')) return 'button';
  if (element.matches('[aria-live=polite], [aria-live=assertive]')) return 'status';
  const implied = Object.hasOwn(tagRoles, element.localName) ? tagRoles[element.localName] : '';
  return given && implied !== 'button' ? '' : (implied ?? '');
}

/** Whether CSS that leaves an element in the layout keeps it from the eye. */
function sightOf(element: Element, style: CSSStyleDeclaration): 'seen' | 'spoken' | 'none' {
  if (style.display === 'contents' || element === document.body) return 'seen';
  const isPlaced = style.position === 'absolute' || style.position === 'fixed';
  const clips = style.overflowX !== 'visible' && style.display !== 'inline';
  if (isPlaced || clips) {
    const { width, height, left, right, top, bottom } = element.getBoundingClientRect();
    const isClipped = /^rect\(([01]px,? ?){4}\)/.test(style.clip) || /^inset\((50|100)%/.test(style.clipPath);
    const isFarOff =
      [style.left, style.top].some((offset) => Number.parseFloat(offset) < -900) && (right < 0 || bottom < 0);
    if (isPlaced && (isClipped || isFarOff || (clips && width <= 1 && height <= 1))) return 'spoken';
    if (clips && (width < 1 || height < 1) && !element.querySelector(':modal, [aria-modal=true]'))
      return 'none';
    const isOutside = right <= 0 || bottom <= 0 || left >= innerWidth || top >= innerHeight;
    // A fixed element in a transformed ancestor scrolls with that, and has it as its `offsetParent`.
    if (style.position === 'fixed' && width && height && isOutside && !(element as HTMLElement).offsetParent)
      return 'none';
  }
  return style.opacity === '0' && !isFadingIn(element) ? 'spoken' : 'seen';
}

/** Animations stand still in a background tab. */
const isFadingIn = (element: Element): boolean =>
  element.getAnimations().some(({ playState }) => playState === 'running');

const showsText = (style: CSSStyleDeclaration): boolean =>
  style.visibility === 'visible' &&
  style.fontSize !== '0px' &&
  (!/^rgba\(.*, 0\)$/.test(style.color) || style.backgroundClip === 'text');

/** One radio button for each row is pressed in its row, since a label such as "Row 2" would not follow a re-sort. */
function spansRows(element: Element, { kind, parts = [] }: Field): boolean {
  const row = /^radio/.test(kind) && flatClosest(parts[0] ?? element, rows);
  return !!row && (kind === 'radio' || !parts.every((button) => flatContains(row, button)));
}

/** Reads the page once, through open shadow roots and slots. */
export function readVisibleTree(): VisibleTree {
  const parts = new Map<Element, Part>();
  const pieces = new Set<Element>();
  const rowRadios = new Set<Element>();
  const rowGroups = new Set<string>();
  /** A private field's list may be drawn elsewhere in the page. */
  const privatePopups: Element[] = [];

  function fieldOf(element: Element): Field | undefined {
    const group = element.matches('input[type=radio]') && element.getAttribute('name');
    if (group && rowGroups.has(group) && flatClosest(element, rows)) rowRadios.add(element);
    if (pieces.has(element) || rowRadios.has(element)) return undefined;
    const field = readField(element);
    if (field && spansRows(element, field)) {
      for (const button of field.kind === 'radio' ? [element] : (field.parts ?? [])) rowRadios.add(button);
      // Reading each button of a long table would visit all the others.
      if (group && field.kind === 'radio') rowGroups.add(group);
      return undefined;
    }
    for (const piece of field?.parts ?? []) if (piece !== element) pieces.add(piece);
    return field;
  }

  function visit(element: Element, parent?: Part, isInPointer = false): Part | undefined {
    if (element.matches(neverRead) || privatePopups.includes(element)) {
      if (element.hasAttribute('data-agent-private'))
        for (const owner of [element, ...element.querySelectorAll('[aria-expanded=true]')])
          privatePopups.push(...referenced(owner, 'aria-controls'), ...referenced(owner, 'aria-owns'));
      return undefined;
    }
    const style = getComputedStyle(element);
    if (style.display === 'none' || style.contentVisibility === 'hidden') return undefined;
    const own = sightOf(element, style);
    const isCovered = element.matches('[aria-hidden=true], [inert]');
    // What is covered is kept only for its selected rows, on which a dialog or a menu may act.
    if (own === 'none' || (isCovered && !element.querySelector(rows))) return undefined;
    const sight =
      isCovered || parent?.sight === 'covered' ? 'covered' : parent?.sight === 'spoken' ? 'spoken' : own;
    const isDrawn = style.visibility === 'visible';
    if (!isDrawn && !element.firstElementChild && !element.shadowRoot) return undefined;
    const isBlock = !/^(inline|contents)$/.test(style.display) || element.localName === 'br';
    const part: Part = {
      element,
      parent,
      children: [],
      role: isDrawn ? roleOf(element) : '',
      isBlock,
      isBlank: !isDrawn,
      sight,
    };
    parts.set(element, part);
    part.field = isDrawn ? fieldOf(element) : undefined;
    if (rowRadios.has(element)) part.role = 'radio';
    // What is inside a field is its value, except for a checkbox's label and the other fields in a group.
    if (part.field && !/^(radiogroup|radio|checkbox|switch)$/.test(part.field.kind)) return part;

    const hasPointer = style.cursor === 'pointer';
    const isClosed = element.matches('details:not([open])');
    const hasText = !isClosed && showsText(style);
    for (const node of element.matches('iframe, canvas') ? [] : flatChildren(element)) {
      if (node instanceof Text && hasText && !element.matches('desc, metadata'))
        part.children.push(node.data);
      if (!(node instanceof Element) || (isClosed && node.localName !== 'summary')) continue;
      const child = visit(node, part, hasPointer);
      if (child) part.children.push(child);
    }
    // React gives an `onclick` to its root, and to wrappers that only pass a click on, so alone it counts just for a row.
    const hasHandler = /^(row|listitem)$/.test(part.role)
      ? (element as HTMLElement).onclick
      : element.hasAttribute('onclick');
    const looksClickable = (hasPointer && !isInPointer) || hasHandler;
    if (looksClickable && isDrawn && parent && !isControl(part) && !element.matches('label'))
      clickables.add(part);
    return part;
  }

  const clickables = new Set<Part>();
  const root = (document.documentElement.matches(neverRead) ? undefined : visit(document.body)) ?? {
    element: document.body,
    children: [],
    role: '',
    isBlock: true,
    sight: 'seen',
  };
  for (const piece of pieces) {
    const part = parts.get(piece);
    if (!part) continue;
    // A select may write its value in the very element that holds its input.
    if (below(part, ({ field }) => field?.parts?.includes(piece)).length)
      part.children = part.children.filter(isPart);
    else part.serves = 'field';
  }
  for (const part of clickables) markClickable(part);
  return { root, parts };
}

/** A wrapper that only repeats the control inside it is not one itself. */
function markClickable(part: Part): void {
  if (/^(row|columnheader|heading)$/.test(part.role)) {
    part.isClickable = true;
    return;
  }
  if (closest(part.parent, isPressable) || /^(dialog|table|form|cell)$/.test(part.role)) return;
  const inner = below(part, isControl);
  const hasOwnText = ({ children }: Part): boolean =>
    children.some((child) => (isPart(child) ? !isControl(child) && hasOwnText(child) : child.trim()));
  if (!inner.length) part.role = 'clickable';
  else if (hasOwnText(part) && (part.role || !inner.every(({ field }) => field))) part.isClickable = true;
}
