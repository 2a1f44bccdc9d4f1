import { tool } from '../../support.js';

const nouns =
  `order invoice customer product coupon shipment warehouse supplier employee payslip ticket article campaign
  subscription refund review category contract meeting project timesheet expense vehicle booking survey webhook report
  document folder quote`.split(/\s+/);
const verbs = 'list get create update delete archive export approve duplicate restore'.split(' ');

const capital = (word) => word[0].toUpperCase() + word.slice(1);

/** 300 alike tools, from `listOrder` to `restoreQuote`. */
export const officeTools = (more = {}) =>
  nouns.flatMap((noun) =>
    verbs.map((verb) =>
      tool(verb + capital(noun), /list|get/.test(verb) ? 'read' : 'write', () => ({ id: 'A-1' }), {
        description: `${capital(verb)} the ${noun} with this id.`,
        inputSchema: {
          type: 'object',
          properties: { [`${noun}Id`]: { type: 'string' } },
          required: [`${noun}Id`],
        },
        ...more,
      }),
    ),
  );

export const namesIn = (request) => request.tools.map((tool) => tool.function.name);
export const offered = (request, name) => request.tools.find((tool) => tool.function.name === name)?.function;
export const search = (query) => ({ calls: [{ name: 'find_tools', args: { query } }] });
export const sizeOf = ({ messages, tools }) => JSON.stringify([messages, tools]).length;
