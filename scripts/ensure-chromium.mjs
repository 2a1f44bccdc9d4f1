import { createRequire } from 'node:module';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { ensureProgram, findProgram, installFromDebian, run } from './find-program.mjs';

const commands = ['chromium', 'chromium-browser', 'google-chrome-stable', 'google-chrome', 'chrome.exe'];

/** The path of a Chromium or Chrome, or `undefined`. */
export function findChromium() {
  const { PROGRAMFILES, LOCALAPPDATA } = process.env;
  return findProgram('CHROMIUM_PATH', commands, [
    '/usr/bin/chromium',
    '/opt/google/chrome/chrome',
    '/Applications/Chromium.app/Contents/MacOS/Chromium',
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    ...[PROGRAMFILES, LOCALAPPDATA]
      .filter(Boolean)
      .map((folder) => join(folder, 'Google', 'Chrome', 'Application', 'chrome.exe')),
    chromium.executablePath(),
  ]);
}

function install() {
  if (installFromDebian('chromium', 'fonts-liberation')) return;
  run(
    process.execPath,
    createRequire(import.meta.url).resolve('@playwright/test/cli'),
    'install',
    'chromium',
  );
}

ensureProgram(import.meta.url, { name: 'Chromium', find: findChromium, install });
