import { expect } from '@playwright/test';
import { salesStarters } from '../../../demo/build/site/assistant.js';
import { deskStarters } from '../../../demo/build/site/desk/starters.js';
import { answer, button, test } from '../support/demo.js';

const card = (page) => page.getByRole('group', { name: 'Approval needed' });

test('a newcomer is one click from a chat, and the supervisor’s page needs a sign-in of its own', async ({
  page,
  context,
  demo,
}) => {
  await context.clearCookies();
  await page.goto(`${demo}/orders`);
  await expect(page.locator('agent-chat')).toHaveCount(0);
  await button(page, 'Continue as Sam Okafor').click();
  await expect(page.getByRole('heading', { name: 'Orders' })).toBeVisible();
  await expect(button(page, salesStarters().sum)).toBeVisible();

  await page.getByRole('link', { name: 'Supervisor' }).click();
  await button(page, 'Continue as Morgan Reyes').click();
  await expect(page.getByRole('heading', { name: /Waiting for you/ })).toBeVisible();
});

test('each account has its own chat, charts and orders, in every tab, and finds them again', async ({
  page,
  context,
  demo,
}) => {
  const charts = page.getByRole('region', { name: 'From the assistant' }).getByRole('article');
  await page.request.post(`${demo}/api/desk/reset`, { data: {} });
  await page.goto(demo);
  await button(page, salesStarters().anomalies).click();
  await expect(answer(page)).toContainText('stood out');
  const desk = await context.newPage();
  await desk.goto(`${demo}/refunds`);
  await button(desk, deskStarters().small).click();
  await expect(card(desk)).toContainText('$79.25');

  await button(page, 'Switch to Sam Okafor').click();
  await expect(button(page, salesStarters().sum)).toBeVisible();
  await expect(charts).toHaveCount(0);
  await expect(button(desk, deskStarters('C-318').sofa)).toBeVisible();
  await expect(desk.getByRole('region', { name: /^Order / })).toHaveCount(2);
  await expect(desk.getByText('TG-1001')).toHaveCount(0);

  await button(page, 'Sign out').click();
  await button(desk, 'Continue as Robin Ashby').click();
  await expect(charts).toHaveCount(1);
  await expect(answer(page)).toContainText('stood out');
  await button(card(desk), 'Approve').click();
  await expect(answer(desk)).toContainText('refunded $79.25');
});
