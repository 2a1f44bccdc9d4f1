import type { ModelTool } from '../../../model/model.js';

export const questionTool: ModelTool = {
  type: 'function',
  function: {
    name: 'ask_user',
    description: 'Ask for what no tool can give.',
    parameters: {
      type: 'object',
      properties: {
        question: { type: 'string' },
        choices: { type: 'array', items: { type: 'string' }, maxItems: 8 },
      },
      required: ['question'],
    },
  },
};
