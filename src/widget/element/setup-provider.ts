import { ContextProvider } from '@lit/context';
import type { PropertyValues } from 'lit';
import { type AgentChatProperties, wordsOf } from './agent-chat-properties.js';
import { Language } from './language.js';
import { type Setup, setupContext } from './setup.js';

const sources = ['renderers', 'imageOrigins', 'attachments'];

/** Hands the words and the owner's choices to the inner elements, which render anew when any changes. */
export class SetupProvider {
  readonly language: Language;

  readonly #host: AgentChatProperties;
  readonly #provider: ContextProvider<typeof setupContext>;

  constructor(host: AgentChatProperties) {
    this.#host = host;
    this.language = new Language(host);
    this.#provider = new ContextProvider(host, { context: setupContext });
  }

  get value(): Setup {
    return this.#provider.value;
  }

  update(changed: PropertyValues) {
    this.language.choose();
    const { strings, tag: locale } = this.language;
    const hasSameWords = this.value?.strings === strings && this.value.locale === locale;
    if (hasSameWords && !sources.some((name) => changed.has(name))) return;
    const { renderers, imageOrigins, attachments } = this.#host;
    const kinds = wordsOf(attachments ?? 'text');
    this.#provider.setValue({
      strings: strings as Setup['strings'],
      locale,
      renderers: renderers ?? {},
      imageOrigins: wordsOf(imageOrigins),
      attachments: (['image', 'text'] as const).filter((kind) => kinds.includes(kind)),
    });
  }
}
