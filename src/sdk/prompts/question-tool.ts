import type { ModelTool } from '../model/model.js';

export const questionTool: ModelTool = {
  type: 'function',
  function: {
    name: 'ask_user',
    description:
      'Ask the user for a detail or a choice that you need and no tool can give. Not for approval.',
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
