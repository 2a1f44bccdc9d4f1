import type { ReactiveController, ReactiveElement } from 'lit';
import { chat, chinese, extras } from '../lazy-parts.js';
import { type ShellStrings, shell } from '../locales/english/shell.js';
import { type CustomStrings, replaceStrings } from '../locales/replace-strings.js';

type Host = ReactiveElement & { strings?: CustomStrings };

/** Chooses the words from the nearest `lang` and the owner's replacements, and follows changes to both. */
export class Language implements ReactiveController {
  strings = shell;
  /** The language of `strings`, as a valid tag. */
  tag = 'en';
  /** Whether the first words to be shown are still on their way. */
  awaited = false;

  readonly #host: Host;
  #observer?: MutationObserver;
  #wanted?: Intl.Locale;
  #made?: { base: ShellStrings; custom?: CustomStrings };

  constructor(host: Host) {
    this.#host = host;
    host.addController(this);
  }

  hostConnected() {
    this.#observer ??= new MutationObserver(() => this.#read());
    for (const element of lineage(this.#host)) this.#observer.observe(element, { attributeFilter: ['lang'] });
    this.#read();
  }

  hostDisconnected() {
    this.#observer?.disconnect();
  }

  /** Brings `strings` and `tag` up to date. `strings` stays the same object while nothing changes. */
  choose() {
    const wanted = this.#wanted;
    const custom = this.#host.strings;
    const wantsChinese = wanted?.language === 'zh';
    const translation = wantsChinese ? chinese.use(this.#host)?.chinese : undefined;
    this.awaited = wantsChinese && !translation && !chinese.failed && (this.awaited || !this.#made);
    const base = translation ?? this.#loadedEnglish();
    if (this.#made?.base !== base || this.#made.custom !== custom) {
      this.#made = { base, custom };
      this.strings = replaceStrings(base, custom);
    }
    if (!wanted) this.tag = 'en';
    else if (translation) this.tag = custom || isSimplified(wanted) ? `${wanted}` : 'zh-Hans';
    else this.tag = wanted.language === 'en' || (custom && !wantsChinese) ? `${wanted}` : 'en';
  }

  /** The site owner's words may replace any string, so with those the rest of the English is fetched early. */
  #loadedEnglish(): ShellStrings {
    if (!chat.code) return shell;
    return (this.#host.strings && extras.use(this.#host)?.allEnglish) || chat.code.english;
  }

  #read() {
    this.#wanted = parse(lineage(this.#host).find((element) => element.hasAttribute('lang')));
    this.#host.requestUpdate();
  }
}

/** The element and its ancestors, through shadow roots. */
function lineage(element?: Element): Element[] {
  if (!element) return [];
  const { parentElement, parentNode } = element;
  return [
    element,
    ...lineage(parentElement ?? (parentNode instanceof ShadowRoot ? parentNode.host : undefined)),
  ];
}

function parse(element?: Element): Intl.Locale | undefined {
  try {
    // Server frameworks often write `zh_CN`.
    return new Intl.Locale(element?.getAttribute('lang')?.trim().replaceAll('_', '-') ?? '');
  } catch {
    return undefined;
  }
}

const isSimplified = (locale: Intl.Locale) => locale.maximize().script === 'Hans';
