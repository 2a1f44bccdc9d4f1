/*
 * Some sites swap the body for that of the next page, and keep the document. What a script gave the element should
 * then last as long as it would have with page loads: while the page has that script.
 */

/** A script, with what it is known by on every page that has it: its address, or else its text. */
export interface Script {
  element: HTMLScriptElement;
  key: string;
}

const keyOf = ({ src, text }: HTMLScriptElement) => src || text;

export const here = () => globalThis.location?.href.split('#')[0];
const firstAddress = here();

export const isOnPage = (script?: Script) =>
  Boolean(
    script &&
      [script.element, ...document.scripts].some((other) => other.isConnected && keyOf(other) === script.key),
  );

/** The script whose own run led to this call, if that can be told. `hint` is a word that an inline one would hold. */
export function callingScript(hint: string): Script | undefined {
  // A handler of some later event is no part of a script's run.
  const isRunning = /^(DOMContentLoaded|load|)$/.test(window.event?.type ?? '');
  const element = document.currentScript ?? (isRunning && byStack(hint));
  if (!(element instanceof HTMLScriptElement)) return undefined;
  // On later pages, the code of the head acts for those pages.
  const isLater = element.parentNode === document.head && here() !== firstAddress;
  return isLater ? undefined : { element, key: keyOf(element) };
}

/** A module is never the `currentScript`, but it is the outermost frame of the stack. */
function byStack(hint: string): HTMLScriptElement | undefined {
  const file = /(https?:\/\/[^#\s]+)\S*:\d+:\d+\)?\s*$/.exec(new Error().stack ?? '')?.[1];
  const scripts = [...document.scripts];
  const holding = (word: string) => scripts.findLast(({ src, text }) => !src && text.includes(word));
  if (!file || file === here() || file === firstAddress) return holding(hint) ?? holding('registerTool');
  const named = scripts.find(({ src }) => src === file) ?? holding(new URL(file).pathname);
  // A file that some module imports is the head's, if the body has no module that could have.
  const modules = scripts.filter(({ type, src }) => type === 'module' && !src.includes('agent-chat.js'));
  return named ?? (modules.at(-1)?.parentNode === document.head ? modules.at(-1) : undefined);
}
