import { test } from '../browser/durability/fixtures.js';
import { navigationCases } from '../browser/durability/navigation-cases.js';
import { reloadCases } from '../browser/durability/reload-cases.js';
import { tabCases } from '../browser/durability/tab-cases.js';

for (const plainHttp of [false, true]) {
  test.describe(plainHttp ? 'Firefox on plain HTTP' : 'Firefox', () => {
    test.use({ engine: 'firefox', plainHttp });
    reloadCases();
    tabCases();
    navigationCases();
  });
}
