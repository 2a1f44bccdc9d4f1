import { ContextProvider } from '@lit/context';
import type { PropertyValues, ReactiveController } from 'lit';
import { chat, chinese, extras } from '../lazy-parts.js';
import { replaceStrings } from '../locales/replace-strings.js';
import { type ShellStrings, shell } from '../locales/shell-english.js';
import { type AgentChatProperties, wordsOf } from './agent-chat-properties.js';
import { type Setup, setupContext } from './setup.js';

/**
 * Provides the `Setup` to the inner elements, which render again when it changes. Its words follow the nearest `lang`
 * and the site owner's `strings`.
 */
export class SetupProvider implements ReactiveController {
  /** Whether the first words to be shown are still loading, so that the element should stay hidden. */
  awaitsWords = true;

  readonly #provider: ContextProvider<typeof setupContext>;
  #observer?: MutationObserver;
  #wanted?: Intl.Locale;
  /** The language's own words, under the owner's. */
  #base?: ShellStrings;

  constructor(private readonly host: AgentChatProperties) {
    this.#provider = new ContextProvider(host, { context: setupContext });
    host.addController(this);
  }

  get value(): Setup {
    return this.#provider.value;
  }

  hostConnected() {
    this.#observer ??= new MutationObserver(() => this.#readLang());
    for (const element of lineage(this.host)) this.#observer.observe(element, { attributeFilter: ['lang'] });
    this.#readLang();
  }

  hostDisconnected() {
    this.#observer?.disconnect();
  }

  /** Call it before the element renders. */
  update(changed: PropertyValues) {
    const { host } = this;
    const wantsChinese = this.#wanted?.language === 'zh';
    const translation = wantsChinese ? chinese.use(host)?.chinese : undefined;
    this.awaitsWords &&= wantsChinese && !translation && !chinese.failed;
    const base = translation ?? this.#loadedEnglish();
    const locale = this.#localeOf(Boolean(translation));
    const hasSameWords = base === this.#base && !changed.has('strings');
    const hasNewChoices = ['renderers', 'imageOrigins', 'attachments'].some((name) => changed.has(name));
    if (hasSameWords && locale === this.value.locale && !hasNewChoices) return;
    this.#base = base;
    const kinds = wordsOf(host.attachments ?? 'text');
    this.#provider.setValue({
      strings: hasSameWords ? this.value.strings : (replaceStrings(base, host.strings) as Setup['strings']),
      locale,
      renderers: host.renderers ?? {},
      imageOrigins: wordsOf(host.imageOrigins),
      attachments: (['image', 'text'] as const).filter((kind) => kinds.includes(kind)),
    });
  }

  /** The language that the words are really in. The owner's own words are taken to be in the page's. */
  #localeOf(isChinese: boolean): string {
    const wanted = this.#wanted;
    const custom = this.host.strings;
    if (!wanted) return 'en';
    if (isChinese) return custom || wanted.maximize().script === 'Hans' ? `${wanted}` : 'zh-Hans';
    return wanted.language === 'en' || (custom && wanted.language !== 'zh') ? `${wanted}` : 'en';
  }

  /** The site owner's words may replace any string, so with those the rest of the English is fetched early. */
  #loadedEnglish(): ShellStrings {
    if (!chat.code) return shell;
    return (this.host.strings && extras.use(this.host)?.allEnglish) || chat.code.english;
  }

  #readLang() {
    this.#wanted = parseLang(lineage(this.host).find((element) => element.hasAttribute('lang')));
    this.host.requestUpdate();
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

function parseLang(element?: Element): Intl.Locale | undefined {
  try {
    // Server frameworks often write `zh_CN`.
    return new Intl.Locale(element?.getAttribute('lang')?.trim().replaceAll('_', '-') ?? '');
  } catch {
    return undefined;
  }
}
