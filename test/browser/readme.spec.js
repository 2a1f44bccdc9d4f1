import { test } from './durability/fixtures.js';
import { readmeSite } from './durability/readme-site.js';
import { userCases } from './durability/user-cases.js';

test.describe('Chromium, on the README’s site', () => userCases(readmeSite));
