import { isObject } from '../../base/json.js';
import type { CallKind } from '../../kernel/call-kind.js';
import { record } from '../../kernel/decide/schedule.js';
import type { CallOf } from '../../kernel/fold/call.js';
import type { ModelTool } from '../../model/model.js';

declare module '../../kernel/fold/call.js' {
  interface CallsByKind {
    question: CallOf<'question'>;
  }
}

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

/** A question for the visitor, from a model, a script or a workflow. Their answer is its result. */
export const questionKind: CallKind = {
  builtIn: {
    tools: [questionTool],
    isOffered: ({ run, thread, settings, tools }) =>
      settings.questions !== false && tools.length > 0 && run.calls.get(thread.id)?.kind !== 'task',
    invalidPrefix: 'Not asked',
    writes: false,
    exclusive: true,
  },
  moves: (_, { id, args, title }) => [
    record({ type: 'question-asked', kind: 'question', id, call: id, key: id, args, title }),
  ],
  part(_, { args, result }) {
    const question = isObject(args) && args.question;
    if (typeof question !== 'string') return undefined;
    return { kind: 'question', question, ...(typeof result === 'string' && { answer: result }) };
  },
  view: () => ({ tool: undefined }),
};
