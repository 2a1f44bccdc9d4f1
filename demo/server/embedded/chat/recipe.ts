import { type Conversation, currentExchange } from './conversation.js';

const plain = (text: string) => text.toLowerCase().replace(/[^a-z0-9]+/g, '');

/**
 * The steps that the instructions spell out for this very request, if they do: a line that starts
 * `For "<request>"`, and a numbered list under it.
 */
export function recipeFor(conversation: Conversation): string[] | undefined {
  const request = plain(currentExchange(conversation).request);
  const recipes = conversation.system.matchAll(/^For "(.+?)".*((?:\n\d+\. .+)+)/gm);
  const steps = [...recipes].find(([, name = '']) => plain(name) === request)?.[2];
  return steps?.split(/\n\d+\. /).slice(1);
}
