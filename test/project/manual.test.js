import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { manualPages } from '../../scripts/read-samples.mjs';

const read = (page) => readFileSync(page, 'utf8');

test('the manual has under 24,000 words, as `wc -w` counts them', () => {
  expect(manualPages).toEqual(expect.arrayContaining(['README.md', 'docs/sdk.md', 'docs/proxy/guards.md']));
  expect(manualPages.map(read).join('\n').match(/\S+/g).length).toBeLessThan(24_000);
});
