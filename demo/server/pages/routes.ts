import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { csrf } from 'hono/csrf';
import { accountsOf } from '../../accounts.js';
import { inLanguage, languages } from '../../language.js';
import { chooseLanguage, detectLanguage, languageOf } from '../choose-language.js';
import type { Sessions } from '../sessions.js';
import { shell } from './shell.js';
import { type Page, siteMap } from './site-map.js';

/** The pages. Their forms, for the account and the language, post to the page's own address. */
export function pageRoutes(sessions: Sessions): Hono {
  const pages = new Hono();
  for (const [index, { path, role }] of siteMap().entries()) {
    pages.get(path, detectLanguage, (context) => {
      const account = sessions.accountOf(context.req.raw, role);
      context.header('cache-control', 'no-store');
      return context.html(inLanguage(languageOf(context), () => shell(siteMap()[index] as Page, account)));
    });

    pages.post(path, csrf(), bodyLimit({ maxSize: 1024 }), async (context) => {
      const form = await context.req.parseBody();
      const account = accountsOf(role).find(({ id }) => id === form.account);
      const language = languages.find((known) => known === form.language);
      if (account) sessions.signIn(context, account);
      else if (language) chooseLanguage(context, language);
      else if ('sign-out' in form) sessions.signOut(context, role);
      else return context.text('This page has no such account or language.', 400);
      return context.redirect(path + new URL(context.req.url).search, 303);
    });
  }
  return pages;
}
