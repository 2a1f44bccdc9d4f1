import { defineConfig } from '@playwright/test';
import config from '../../playwright.config.mjs';

export default defineConfig(config, {
  testDir: '.',
  outputDir: '../../test-results',
  timeout: 150_000,
  workers: 1,
});
