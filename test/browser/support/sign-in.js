/** The user whom a request's cookie names. */
export const userOf = (request) => /\buser=(\w+)/.exec(request.headers.get('cookie'))?.[1];

/** Gives the site sign-in. `/sign-in/alice` sets the cookie, and `/sign-in/nobody` clears it. */
export function requireSignIn(site) {
  site.proxyOptions.auth = (request) => ({ user: userOf(request) });
}

/** Changes the cookie with no sign of it in any page. */
export const setUser = (context, site, user) => context.request.get(`${site.url}/sign-in/${user}`);
