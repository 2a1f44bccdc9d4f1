import type { ChatMessage, ChatRequest } from './request.js';

const user = (content: string): ChatMessage => ({ role: 'user', content });
const answer = (content: string): ChatMessage => ({ role: 'assistant', content });
const call = (name: string, args: object, result: object): ChatMessage[] => [
  { role: 'assistant', tool_calls: [{ id: name, function: { name, arguments: JSON.stringify(args) } }] },
  { role: 'tool', tool_call_id: name, content: JSON.stringify(result) },
];

/** Calls `create_plan`, and reports that each step gave its `result`. */
const plan = (
  goal: string,
  steps: { title: string; tool: string; forEach?: string; args: object; result: object }[],
) =>
  call(
    'create_plan',
    { goal, steps: steps.map(({ result: _, ...step }, index) => ({ id: `s${index + 1}`, ...step })) },
    { steps: steps.map(({ result }, index) => ({ id: `s${index + 1}`, status: 'succeeded', result })) },
  );

/** A worked conversation at a library, which a small model reads before the real one and imitates. */
export const examples: Pick<ChatRequest, 'messages'> = {
  messages: [
    { role: 'system', content: 'You help at a library.' },
    user('Who is the most borrowed author?'),
    ...plan('Most borrowed author', [
      {
        title: 'Find the most borrowed author',
        tool: 'countLoans',
        args: { per: 'author', order: 'most' },
        result: {
          rows: [
            { name: 'Woolf', loans: 41 },
            { name: 'Achebe', loans: 30 },
          ],
        },
      },
    ]),
    answer('**Woolf** is the most borrowed, with 41 loans, ahead of Achebe with 30.'),
    user('Renew the loans that are overdue'),
    ...plan('Renew overdue loans', [
      {
        title: 'Find overdue loans',
        tool: 'findLoans',
        args: { state: 'overdue' },
        result: { rows: [{ id: 'L7' }, { id: 'L9' }] },
      },
      {
        title: 'Renew each',
        tool: 'renewLoan',
        forEach: '{{s1.rows}}',
        args: { id: '{{item.id}}' },
        result: [{ renewed: 'L7' }, { renewed: 'L9' }],
      },
    ]),
    answer('I renewed both overdue loans, L7 and L9.'),
    user('Book me a taxi'),
    answer('I cannot do that here. I can count, find and renew loans.'),
    user('Which branch is busiest, which authors are least borrowed there, and print an A3 poster'),
    ...plan('Busiest branch, its authors and a poster', [
      {
        title: 'Find the busiest branch',
        tool: 'countLoans',
        args: { per: 'branch', order: 'most' },
        result: {
          rows: [
            { name: 'Dock', loans: 95 },
            { name: 'Hill', loans: 62 },
          ],
        },
      },
      {
        title: 'Find the least borrowed authors there',
        tool: 'countLoans',
        args: { per: 'author', order: 'fewest', branch: '{{s1.rows[0].name}}' },
        result: {
          rows: [
            { name: 'Ibsen', loans: 2 },
            { name: 'Basho', loans: 5 },
          ],
        },
      },
      { title: 'Print the poster', tool: 'printPoster', args: { size: 'A3' }, result: { printed: true } },
    ]),
    answer(
      '- **Dock** is the busiest branch, with 95 loans, then **Hill** with 62.\n- The least borrowed authors there are **Ibsen** (2 loans) and **Basho** (5 loans).\n- The poster is printed.',
    ),
  ],
};
