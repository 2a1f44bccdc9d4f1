import type { Json } from '../json.js';
import type { ModelMessage, ModelRequest } from '../model/model.js';
import type { Settings } from '../settings.js';
import type { Conversation, Run, Thread } from '../state/conversation.js';
import { stepOf } from '../state/queries.js';
import type { RegisteredTool } from '../tools/registry.js';
import { describeToday } from './calendar.js';
import { describeTool } from './describe-tool.js';
import { historyMessages, threadMessages } from './messages.js';
import { planTools } from './plan-tools.js';
import { estimateTokens, shorten } from './shorten.js';
import { statusNote } from './status-note.js';
import { systemPrompt } from './system-prompt.js';
import { taskPrompt, taskSystemPrompt } from './task-prompt.js';

export interface PromptSource {
  conversation: Conversation;
  run: Run;
  thread: Thread;
  tools: RegisteredTool[];
  settings: Settings;
  pageContext: Json;
  now: number;
}

/** The one place where state becomes what a model reads. */
export function buildPrompt(source: PromptSource): Pick<ModelRequest, 'messages' | 'tools'> {
  const { conversation, run, thread, tools, settings, pageContext, now } = source;
  const { historyTokens, instructions, limits } = settings;
  // In characters: one result may take about a quarter of the history.
  const room = historyTokens;
  const step = stepOf(run, thread);
  const task = run.calls.get(thread.id);
  const plans = settings.planning !== 'never' && tools.length > 0;

  const opening = step && task ? taskPrompt(run, step, task, 2 * room) : run.input;
  const own = threadMessages(run, thread, opening, room);
  const earlier = step ? [] : conversation.runs.slice(0, conversation.runs.indexOf(run));
  const system = step
    ? taskSystemPrompt(instructions)
    : systemPrompt(plans ? settings.planning : 'never', instructions);
  const messages: ModelMessage[] = [
    { role: 'system', content: system },
    ...historyMessages(earlier, historyTokens - estimateTokens(own), room),
    ...own,
  ];

  const page = shorten(pageContext ?? '', room);
  const today = describeToday(now, settings.timeZone);
  const last = messages.at(-1) as ModelMessage;
  last.content += `\n\n${statusNote(run, thread, limits, today, typeof page === 'string' ? page : JSON.stringify(page))}`;

  const offered = [...tools.map(describeTool), ...(plans ? planTools : [])];
  return offered.length ? { messages, tools: offered } : { messages };
}
