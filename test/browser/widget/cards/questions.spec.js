import { expect, test } from '../../support/fixtures.js';
import { ask, plan, refundPlan } from '../../support/plans.js';

const lastMessage = (site) => site.provider.requests.at(-1).messages.at(-1).content;

test.beforeEach(({ chat }) => chat.open('/desk'));

test.describe('a question', () => {
  test.beforeEach(async ({ chat, site }) => {
    site.provider.script([ask('Which <b>one</b>?', ['The lamp', 'deny']), 'Understood.']);
    await chat.say('Refund it');
    await expect(chat.card.getByRole('heading')).toHaveText('Which <b>one</b>?');
  });

  test('is answered with a button, and stays in the transcript', async ({ chat, site, page }) => {
    await expect(chat.status).toHaveText('Question: Which <b>one</b>? Suggested answers: The lamp, deny.');
    await expect(chat.log.getByText('Which')).toHaveCount(1);
    await expect(chat.card.getByRole('button')).toHaveText(['The lamp', 'deny']);
    await chat.button('The lamp').click();
    await expect(chat.log).toContainText('Understood.');
    expect(lastMessage(site)).toContain('The lamp');
    await page.reload();
    await expect(chat.log).toContainText(/Which <b>one<\/b>\?\s*You answered:\s*The lamp/);
    await expect(chat.card).toBeHidden();
  });

  test('is answered by the next message, which leaves no draft and no new run', async ({
    chat,
    site,
    page,
  }) => {
    site.provider.stream().write('Looking');
    await chat.say('The vase');
    await expect(chat.log).toContainText('Looking');
    await expect(chat.field).toHaveValue('');
    await page.reload();
    await expect(chat.log).toContainText('Understood.');
    await expect(chat.log).toContainText(/You answered:\s*The vase/);
    await expect(chat.field).toHaveValue('');
    await expect(chat.log.locator('agent-chat-run')).toHaveCount(1);
  });

  test('stays open when the answer is too long, and the answer stays in the composer', async ({ chat }) => {
    const text = 'word '.repeat(20_010);
    await chat.say(text);
    await expect(chat.element.getByRole('alert')).toContainText('too long');
    await expect(chat.field).toHaveValue(text);
    await expect(chat.card).toBeVisible();
  });

  test('is shown as not answered after Stop', async ({ chat }) => {
    await chat.button('Stop').click();
    await expect(chat.log).toContainText(/one<\/b>\?\s*Not answered\./);
    await expect(chat.card).toBeHidden();
  });
});

test.describe('a plan review', () => {
  const find = "// Find Ada\nawait findCustomer({ email: 'ada@example.com' });";
  const tell = "// Tell the team\nawait notifyTeam({ text: 'Hello' });";
  const box = (chat, name) => chat.card.getByRole('checkbox', { name });

  test.beforeEach(async ({ chat, site }) => {
    site.provider.script([plan('Help Ada', find, tell), 'That is all.']);
    await chat.configure({ reviewPlans: true });
    await chat.say('Help Ada');
    await expect(chat.status).toHaveText('Review the plan: Help Ada');
  });

  test('starts only the ticked steps, and cannot start with none', async ({ chat, site }) => {
    await expect(chat.log.getByText('Find Ada')).toHaveCount(1);
    await chat.card.getByLabel('Details of Find Ada').click();
    await expect(chat.card.getByText('ada@example.com')).toBeVisible();
    await box(chat, 'Find Ada').uncheck();
    await box(chat, 'Tell the team').uncheck();
    await expect(chat.button('Start')).toBeDisabled();
    await chat.button('Start').press('Enter');
    await box(chat, 'Find Ada').check();
    expect(site.backend.calls).toEqual([]);
    await chat.button('Start').click();
    await expect(chat.log).toContainText('That is all.');
    await chat.plan.click();
    await expect(chat.step('Tell the team')).toHaveText(/^\s*Tell the team\s*Removed\s*$/);
    await chat.step('Tell the team').click();
    await expect(chat.log).toContainText('You took this out of the plan.');
    expect(site.backend.counts()).toEqual({ findCustomer: 1 });
  });

  test('passes on the changes asked for, and offers the new plan', async ({ chat, site }) => {
    site.provider.script([plan('Only look', find), 'Found her.']);
    await box(chat, 'Tell the team').uncheck();
    await chat.button('Ask for changes').click();
    await expect(chat.button('Send changes')).toBeDisabled();
    await chat.card.getByRole('textbox', { name: 'What should change?' }).fill('Just look');
    await chat.button('Send changes').click();
    await expect(chat.card.getByRole('heading')).toHaveText('Only look');
    await expect(chat.card.getByRole('checkbox')).toBeChecked();
    expect(lastMessage(site)).toMatch(/Just look.*Leave out: Tell the team/s);
    expect(site.backend.calls).toEqual([]);
    await chat.button('Start').click();
    await expect(chat.log).toContainText('Found her.');
    await expect(chat.log.getByText('You asked for changes')).toHaveCount(1);
    await expect(chat.plan).toHaveText([/Help Ada\s*Abandoned/, /Only look\s*1 of 1 done/]);
    expect(site.backend.counts()).toEqual({ findCustomer: 1 });
  });

  test('has the code for whoever opens it', async ({ chat }) => {
    await expect(chat.card.locator('[part=script]')).toBeHidden();
    await chat.card.getByText('Code', { exact: true }).press('Enter');
    await expect(chat.card.locator('[part=script]')).toHaveText(`${find}\n${tell}`);
  });

  test('runs nothing when cancelled', async ({ chat, site }) => {
    await chat.button('Cancel').click();
    await expect(chat.log).toContainText('You cancelled this plan.');
    await expect(chat.button('Stop')).toBeHidden();
    expect(site.backend.calls).toEqual([]);
  });
});

test('a review can remove only a step whose result is unused, and no other goes with it', async ({
  chat,
  site,
}) => {
  site.provider.script([{ plan: refundPlan }, 'That is all.']);
  await chat.configure({ reviewPlans: true });
  await chat.say('Refund the lamp');
  await expect(chat.card.getByRole('listitem')).toHaveCount(5);
  await expect(chat.card.locator('label')).toHaveText([
    /Check stock for each\s*For each item/,
    /Tell the team/,
  ]);
  await chat.card.getByRole('checkbox', { name: 'Check stock' }).uncheck();
  await chat.button('Start').click();
  await chat.button('Approve').click();
  await expect(chat.log).toContainText('That is all.');
  expect(site.backend.counts()).toEqual({ findCustomer: 1, listOrders: 1, refundOrder: 1, notifyTeam: 1 });
});

test('a plan with no steps can be reviewed, and cancelled', async ({ chat, site }) => {
  site.provider.script([plan('Add up', 'return 1 + 2;')]);
  await chat.configure({ reviewPlans: true });
  await chat.say('Add up');
  await expect(chat.card).toContainText('This plan only works something out.');
  await expect(chat.button('Start')).toBeEnabled();
  await chat.button('Cancel').click();
  await expect(chat.log).toContainText('You cancelled this plan.');
});
