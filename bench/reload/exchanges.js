// A scripted conversation with a shop. An exchange is a request, and the model's replies to it.

const answers = [
  (id) =>
    `Order **${id}** was delivered on Tuesday and signed for at the front desk. If anything is wrong with it, you have 30 days to tell us, and [returns](https://shop.example/returns) are free.`,
  (id) =>
    `Here is how to send back order \`${id}\`:\n\n1. Pack it in its **own box**, with the cable.\n2. Print the label from your account.\n3. Leave it at any parcel shop.\n\nThe money comes back *within five days* of its arrival.`,
  (id) =>
    `### Order ${id}\n\n| Item | Count | Price |\n|---|--:|--:|\n| Brass desk lamp | 1 | 52.00 |\n| Warm bulb | 2 | 12.50 |\n\nThat comes to **64.50**, with delivery included.`,
];

const exchange = (id, number, request, ...work) => ({
  id,
  request,
  replies: [...work, { text: answers[number % answers.length](id) }],
});
const idOf = (number) => `ORD-${10_000 + number}`;

export function question(number, id = idOf(number)) {
  return exchange(id, number, `What are my options with order ${id}?`);
}

export function lookup(number, id = idOf(number)) {
  return exchange(id, number, `Where is order ${id}?`, { calls: [{ name: 'getOrder', args: { id } }] });
}

/** A plan of two reads and then two writes, which need one approval. */
export function refund(number, id = idOf(number)) {
  const script = `// Look up the order
const order = await getOrder({ id: '${id}' });
// Find what came with it
const related = await listRelatedOrders({ id: order.id });
// Refund each
for (const { id } of related) await refundOrder({ id });
return { refunded: related.length };`;
  const plan = { goal: `Refund what came with ${id}`, script };
  return exchange(id, number, `Please refund everything that came with order ${id}.`, { plan });
}

/** Of every ten exchanges, seven are plain answers, two call a tool, and one is a plan. */
export function mixed(number) {
  return ({ 2: lookup, 5: lookup, 7: refund }[number % 10] ?? question)(number);
}
