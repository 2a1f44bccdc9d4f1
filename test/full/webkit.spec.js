import { test } from '../browser/durability/fixtures.js';
import { navigationCases } from '../browser/durability/navigation-cases.js';
import { reloadCases } from '../browser/durability/reload-cases.js';
import { tabCases } from '../browser/durability/tab-cases.js';
import { userCases } from '../browser/durability/user-cases.js';
import { tutorialSite } from '../browser/tutorial-site.js';

test.describe('WebKit', () => {
  test.use({ engine: 'webkit' });
  reloadCases();
  tabCases();
  navigationCases();
  userCases(tutorialSite);
});
