import { ensureProgram, findProgram, installFromDebian } from './find-program.mjs';

/** The path of a Firefox, or `undefined`. */
export function findFirefox() {
  return findProgram(
    'FIREFOX_PATH',
    ['firefox-esr', 'firefox', 'firefox.exe'],
    ['/Applications/Firefox.app/Contents/MacOS/firefox'],
  );
}

ensureProgram(import.meta.url, {
  name: 'Firefox',
  find: findFirefox,
  install: () => installFromDebian('firefox-esr'),
});
