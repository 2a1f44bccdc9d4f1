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
    user('Are there any problems with the shelves?'),
    ...plan('Check the shelves', [
      {
        title: 'Are there any problems with the shelves',
        tool: 'inspectShelves',
        args: {},
        result: {
          rows: [
            { name: 'Poetry', finding: '12 books are missing' },
            { name: 'Maps', finding: 'The shelf is damp' },
          ],
        },
      },
    ]),
    answer('Yes, two:\n- **Poetry**: 12 books are missing.\n- **Maps**: the shelf is damp.'),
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
    answer('I cannot book taxis. I can count, find and renew loans.'),
    user('Print an A3 poster, find the branches that grew, and name the most read authors there'),
    ...plan('Poster, branches and authors', [
      {
        title: 'Print an A3 poster',
        tool: 'printPoster',
        args: { size: 'A3' },
        result: { title: 'Opening hours' },
      },
      {
        title: 'Find the branches that grew',
        tool: 'countLoans',
        args: { per: 'branch', order: 'growth' },
        result: {
          rows: [
            { name: 'Dock', loans: 95, changePercent: 14 },
            { name: 'Hill', loans: 62, changePercent: 3.5 },
            { name: 'Park', loans: 70, changePercent: -6 },
          ],
        },
      },
      {
        title: 'Name the most read authors there',
        tool: 'countLoans',
        args: { per: 'author', order: 'most', branch: '{{s2.rows[0].name}}' },
        result: {
          rows: [
            { name: 'Woolf', loans: 21 },
            { name: 'Basho', loans: 17 },
            { name: 'Ibsen', loans: 9 },
          ],
        },
      },
    ]),
    answer(
      '- The poster "Opening hours" is printed.\n- **Dock** rose 14% to 95 loans and **Hill** rose 3.5% to 62 loans.\n- In Dock, the most read authors are **Woolf** (21 loans) and **Basho** (17 loans).',
    ),
  ],
};
