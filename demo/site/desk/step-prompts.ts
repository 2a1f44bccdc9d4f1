// What the workflow's two model steps read. Neither sees a price or a delivery note.

export const kinds = ['full', 'partial', 'exchange', 'complaint'] as const;
export type Kind = (typeof kinds)[number];

export const kindPrompt = (request: string) =>
  [
    'What does this customer want?',
    'full: money back for the order',
    'partial: money back for only some of its items',
    'exchange: a replacement',
    'complaint: neither money nor a replacement',
    `Customer: ${JSON.stringify(request)}`,
  ].join('\n');

export const itemsPrompt = (request: string, names: readonly string[], kind: Kind) =>
  [
    `Which items does this customer want ${kind === 'exchange' ? 'exchanged' : 'refunded'}? Copy their names exactly. Leave out any that they keep.`,
    `Items: ${JSON.stringify(names)}`,
    `Customer: ${JSON.stringify(request)}`,
  ].join('\n');
