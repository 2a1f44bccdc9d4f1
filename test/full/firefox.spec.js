import { test } from '../browser/durability/fixtures.js';
import { navigationCases } from '../browser/durability/navigation-cases.js';
import { reloadCases } from '../browser/durability/reload-cases.js';
import { tabCases } from '../browser/durability/tab-cases.js';
import { userCases } from '../browser/durability/user-cases.js';
import { tutorialSite } from '../browser/tutorial-site.js';

for (const plainHttp of [false, true]) {
  test.describe(plainHttp ? 'Firefox on plain HTTP' : 'Firefox', () => {
    test.use({ engine: 'firefox', plainHttp });
    reloadCases();
    tabCases();
    navigationCases();
  });
}

test.describe('Firefox, on the tutorial’s site', () => {
  test.use({ engine: 'firefox' });
  userCases(tutorialSite);
});
