import type { Ending } from '../../format/events.js';
import { evidence, type Review, type Verdict } from './review.js';

/** Has a model say what a run found before it reached a limit. The first line, which names the limit, stays ours. */
export function summarise(review: Review, ending: Ending): Verdict {
  const task = review.taskOf('summariser');
  if (review.mayAsk && review.run.calls.size && !task) {
    const prompt = `${evidence(review)}\n\nFrom these results, tell the user what was found and what is still missing.`;
    return { type: 'ask', task: { role: 'summariser', prompt } };
  }
  if (!task?.result) return { type: 'end', ending };
  const modelText = String(task.result);
  return {
    type: 'end',
    ending: { ...ending, text: `${ending.text?.split('\n')[0]}\n\n${modelText}`, modelText },
  };
}
