// Tells which script made a call. After a page swap (see page-swap.ts), a tool or a property should last as long as it
// would with real page loads: while the page has the script that gave it.

/** A script, with a key that is the same on every page: its address, or else its text. */
export interface Script {
  element: HTMLScriptElement;
  key: string;
}

const keyOf = ({ src, text }: HTMLScriptElement) => src || text;

export const currentAddress = () => globalThis.location?.href.split('#')[0];
const firstAddress = currentAddress();

export const isOnPage = (script?: Script) =>
  Boolean(
    script &&
      [script.element, ...document.scripts].some((other) => other.isConnected && keyOf(other) === script.key),
  );

/** The script whose top-level code led to this call, if that can be told. `hint` is a word that an inline one would contain. */
export function callingScript(hint: string): Script | undefined {
  // A handler of some later event is no part of a script's run.
  const isRunning = /^(DOMContentLoaded|load|)$/.test(window.event?.type ?? '');
  const element = document.currentScript ?? (isRunning && byStack(hint));
  if (!(element instanceof HTMLScriptElement)) return undefined;
  // After the first page, code from the head is a router's or an app's, and acts for the present page only.
  const isLater = element.parentNode === document.head && currentAddress() !== firstAddress;
  return isLater ? undefined : { element, key: keyOf(element) };
}

/** A module is never the `currentScript`, but it is the outermost frame of the stack. */
function byStack(hint: string): HTMLScriptElement | undefined {
  const file = /(https?:\/\/[^#\s]+)\S*:\d+:\d+\)?\s*$/.exec(new Error().stack ?? '')?.[1];
  const scripts = [...document.scripts];
  const holding = (word: string) => scripts.findLast(({ src, text }) => !src && text.includes(word));
  if (!file || file === currentAddress() || file === firstAddress)
    return holding(hint) ?? holding('registerTool');
  const named = scripts.find(({ src }) => src === file) ?? holding(new URL(file).pathname);
  // A file that some module imports is the head's, if the body has no module that could have.
  const modules = scripts.filter(({ type, src }) => type === 'module' && !src.includes('agent-chat.js'));
  return named ?? (modules.at(-1)?.parentNode === document.head ? modules.at(-1) : undefined);
}
