import type { Context } from 'hono';
import { setCookie } from 'hono/cookie';
import { languageDetector } from 'hono/language';
import { type Language, languages } from '../language.js';

const cookieName = 'tallgrass-language';

/** The visitor's choice, or else the browser's language. */
export const detectLanguage = languageDetector({
  supportedLanguages: [...languages],
  fallbackLanguage: 'en',
  order: ['cookie', 'header'],
  lookupCookie: cookieName,
  caches: false,
});

/** What `detectLanguage` found. */
export const languageOf = (context: Context) => context.get('language') as Language;

export const chooseLanguage = (context: Context, language: Language) =>
  setCookie(context, cookieName, language, { sameSite: 'Lax', maxAge: 365 * 86_400 });
