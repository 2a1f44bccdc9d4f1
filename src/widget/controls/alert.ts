import type { Fault } from '../../sdk/index.js';
import { extras } from '../lazy-parts.js';
import { type Strings, wordsFor } from '../locales/english.js';
import { type Alert, renderAlert } from './alert-box.js';
import type { WidgetElement } from './widget-element.js';

/** Mistakes in the page's own settings. Their messages are ours, and hold nothing that the page does not. */
const settingMistakes = ['invalid_option', 'invalid_endpoint', 'missing_endpoint'];

const logged = new WeakMap<Element, string>();

/** Logs a fault's message for the site owner, once for each element that shows it. It may quote a provider or a stack trace, so no visitor sees it. */
export function logFault(host: Element, { code, message }: Fault) {
  if (logged.get(host) !== message) console.warn(`<agent-chat>: ${code}: ${message}`);
  logged.set(host, message);
}

const keysByReason: Record<string, string> = {
  'storage_failed full': 'storage_full',
  'unauthorized not_accepted': 'sign_in_not_accepted',
};

/** The key of a fault's words in `strings.errors`. */
export const errorKey = (code?: string, fault?: Fault) =>
  keysByReason[`${code} ${fault?.fields?.reason}`] ?? code;

/** A fault in the visitor's words, which `code` chooses. Needs `alertStyles`. */
export function renderError(
  host: WidgetElement,
  fault: Fault | undefined,
  action?: Alert['action'],
  code = fault?.code,
) {
  if (fault) logFault(host, fault);
  const cause = settingMistakes.includes(code ?? '') ? fault?.message : undefined;
  return withErrorWords(host, errorKey(code, fault), (words) =>
    renderAlert({ tone: 'error', words, cause, action }),
  );
}

/** Renders with the visitor's words for an error's code, most of which have to be fetched. */
export function withErrorWords(
  host: WidgetElement,
  code: string | undefined,
  render: (words: string) => unknown,
) {
  const renderFrom = ({ errors }: Strings) => render(wordsFor(errors, code) ?? '');
  const { strings } = host;
  if (Object.hasOwn(strings.errors, code ?? 'other')) return renderFrom(strings);
  return host.lazily(
    extras,
    ({ allStrings }) => renderFrom(allStrings(strings)),
    () => renderFrom(strings),
  );
}
