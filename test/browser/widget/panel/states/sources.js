import { openHelp, search } from '../../../support/knowledge.js';

export async function sourcesFolded(world) {
  await openHelp(world);
  await (await search(world, 'return an order')).waitFor();
}

export async function sourcesUnfolded(world) {
  await sourcesFolded(world);
  await world.chat.button('Show 3 more').click();
  await world.chat.button('Excerpt from Returns › Refunds').click();
}
