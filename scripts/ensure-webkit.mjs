import { ensureProgram, findProgram, installFromDebian } from './find-program.mjs';

/** The path of WebKitGTK's WebDriver server, or `undefined`. It finds its own browser. */
export const findWebKit = () => findProgram('WEBKIT_PATH', ['WebKitWebDriver'], []);

/** The path of an Xvfb, or `undefined`. WebKitGTK has no headless mode. */
export const findXvfb = () => findProgram('XVFB_PATH', ['Xvfb'], []);

ensureProgram(import.meta.url, {
  name: 'WebKit',
  find: findWebKit,
  install: () => installFromDebian('webkit2gtk-driver'),
});
ensureProgram(import.meta.url, {
  name: 'Xvfb',
  find: findXvfb,
  install: () => installFromDebian('xvfb', 'xauth'),
});
