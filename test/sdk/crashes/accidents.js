import { jumpClock, pause } from './simulation.js';

const pick = (variant, ...forms) => forms[variant % forms.length];

export const journalFaultsOf = ({ variant }) =>
  Array(pick(variant, 1, 2, 7)).fill(pick(variant, 'before', 'after'));

async function reload({ page, openPage }, deploy) {
  page.kill();
  await pause(0);
  await openPage(deploy);
}

/** Signing in takes over a second, in which nobody is. */
async function signIn(browser, user) {
  browser.cookie = undefined;
  await pause(1100);
  browser.cookie = user;
}

/** What can happen to the driver, `page`, just before or after one of its appends. Each resolves when it is over. */
export const accidents = {
  crash: (scene) => reload(scene),

  race: (scene) => Promise.all([reload(scene), reload(scene)]),

  async freeze({ page, openPage, scenario }) {
    page.freeze(scenario.thawAfterMs);
    await Promise.all([pause(0).then(() => openPage()), pause(scenario.thawAfterMs + 1000)]);
  },

  /** Someone else signs in, while the page runs or sleeps. Later the first user is back. */
  async 'change of user'({ page, openPage, browser, scenario, backend }) {
    if (scenario.variant % 2) page.freeze(1200);
    await signIn(browser, 'bob');
    await pause(200);
    const theirs = await openPage();
    await pause(1000);
    backend.strangers.push(...theirs.session.state.runs.map(({ input }) => input));
    theirs.kill();
    await signIn(browser, 'ada');
    await openPage();
  },

  deploy: (scene) => reload(scene, pick(scene.scenario.variant, 'default', 'required', 'renamed')),

  async 'clock jump'(scene) {
    const { variant } = scene.scenario;
    jumpClock(pick(variant, 600_000, -3_600_000, -2000));
    if (variant % 4 === 0) await reload(scene);
  },

  async 'lost network'(scene) {
    const { browser, scenario } = scene;
    browser.setOnline(false);
    await pause(scenario.thawAfterMs * 5);
    browser.setOnline(true);
    if (scenario.variant % 4 === 0) await reload(scene);
  },

  async 'failing journal'({ browser, scenario }) {
    browser.journalFaults = journalFaultsOf(scenario);
  },

  /** The message is sent again at once, or is edited away and later typed again. */
  async 'regenerate or edit'({ page: { session }, scenario }) {
    await pause(0);
    const [{ id }] = session.state.runs;
    if (scenario.variant % 2) return void session.regenerate(id);
    await session.edit(id, 'Second');
    session.send('First');
  },

  async Stop(scene) {
    // At the append itself, or in the call that it starts.
    if (scene.scenario.variant % 2) await pause(1);
    await scene.page.session.stop();
    if (scene.scenario.variant % 3 === 0) await reload(scene);
  },
};
