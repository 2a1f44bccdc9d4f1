// The demo's words are written in both languages where they are used: t('Orders', '订单').

export const languages = ['en', 'zh'] as const;
export type Language = (typeof languages)[number];

/** A page keeps the language that it was served in. Elsewhere it is English, except inside `inLanguage`. */
let current: Language = globalThis.document?.documentElement.lang.startsWith('zh') ? 'zh' : 'en';

export const t = <Words>(english: Words, chinese: Words): Words => (current === 'zh' ? chinese : english);

export const locale = () => t('en-US', 'zh-CN');

/** For the server, which answers in either. `work` must be synchronous. */
export function inLanguage<Result>(language: Language, work: () => Result): Result {
  const outer = current;
  current = language;
  try {
    return work();
  } finally {
    current = outer;
  }
}
