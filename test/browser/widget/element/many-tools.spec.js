import { expect, test } from '../../support/fixtures.js';

test('among a thousand tools the model finds one, and the visitor sees only its call', async ({
  chat,
  site,
}) => {
  site.provider.script([
    { calls: [{ name: 'find_tools', args: { query: 'water plants' } }] },
    { calls: [{ name: 'waterPlants', args: {} }] },
    '浇好了。',
  ]);
  await chat.open();
  await chat.element.evaluate((element) => {
    const register = (name) =>
      element.registerTool({
        name,
        description: 'A tool.',
        origin: 'garden',
        effect: 'read',
        execute: () => 'ok',
      });
    for (let index = 0; index < 1000; index++) register(`getThing${index}`);
    register('waterPlants');
  });
  await chat.say('给花浇水');
  await expect(chat.log.locator('.answer')).toHaveText('浇好了。');
  await expect(chat.step('Water plants')).toBeVisible();
  await expect(chat.log).not.toContainText(/find.tools/i);
  const hasIt = ({ tools }) => tools.some((tool) => tool.function.name === 'waterPlants');
  expect(site.provider.requests.map(hasIt)).toEqual([false, true, true]);
});

test('the agent of an element that has left the page is closed when it loses a tool, not when one is replaced', async ({
  chat,
}) => {
  await chat.open();
  const states = await chat.element.evaluate(async (element) => {
    const { agent } = element;
    const register = () => element.registerTool({ name: 'save', description: 'Saves.', execute() {} });
    const state = async () => {
      await new Promise((resolve) => setTimeout(resolve));
      return agent.sessions().then(
        () => 'open',
        ({ code }) => code,
      );
    };
    const [removeOld, removeNew] = [register(), register()];
    element.remove();
    removeOld();
    const afterReplacing = await state();
    removeNew();
    return [afterReplacing, await state()];
  });
  expect(states).toEqual(['open', 'agent_closed']);
});
