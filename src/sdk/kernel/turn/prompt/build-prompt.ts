import type { Settings } from '../../../api/settings.js';
import type { Json } from '../../../base/json.js';
import { mentionsMore, readMoreTool } from '../../../features/long-context/read-more-tool.js';
import { planTools } from '../../../features/plans/plan-tools.js';
import { planOf } from '../../../features/plans/steps.js';
import type { SubAgent } from '../../../features/sub-agents/check-sub-agent.js';
import { backgroundCalls } from '../../../features/sub-agents/queries.js';
import {
  backgroundTools,
  subAgentSystemPrompt,
  subAgentTask,
} from '../../../features/sub-agents/sub-agent-prompts.js';
import type { StatusNote } from '../../../format/events.js';
import type { ModelRequest, ModelTool, TextMessage } from '../../../model/model.js';
import type { RegisteredTool } from '../../../tools/registry.js';
import type { Conversation, Run, Thread } from '../../fold/conversation.js';
import { keptRuns } from '../../fold/replaced-runs.js';
import { describeNow, describeRanges, describeToday, takesPeriod } from './calendar.js';
import { describeTools } from './describe-tool.js';
import { conversationMessages, type Transcript } from './messages.js';
import { questionTool } from './question-tool.js';
import { filesText, requestText, withImages } from './request.js';
import { shorten } from './shorten.js';
import { dataBuiltIns, noteText, retryNote, statusNote } from './status-note.js';
import { systemPrompt } from './system-prompt.js';
import { outputWanted, taskPrompt, taskSystemPrompt } from './task-prompt.js';
import { roleOf } from './task-roles.js';

export interface PromptSource {
  conversation: Conversation;
  run: Run;
  thread: Thread;
  tools: RegisteredTool[];
  settings: Settings;
  pageContext: Json;
  /** The sub-agent that the thread works for. It is shown nothing of the visitor's or the page's. */
  subAgent?: SubAgent;
  now: number;
  /** The model that will read it. */
  alias: string;
}

/** `note` ends the last message, and is to be stored with the request. */
type Prompt = Pick<ModelRequest, 'messages' | 'tools'> & { note?: StatusNote };

export function historyTokensOf(settings: Settings, thread: Thread): number {
  return Math.min(settings.historyTokens, thread.historyTokens ?? Infinity);
}

/** The one place where state becomes what a model reads. */
export async function buildPrompt(source: PromptSource): Promise<Prompt> {
  const { conversation, run, thread, tools, settings, pageContext, subAgent, now, alias } = source;
  const { limits } = settings;
  const { instructions = '' } = subAgent ?? settings;
  const historyTokens = historyTokensOf(settings, thread);
  const call = run.calls.get(thread.id);
  const shownWith = new Map<TextMessage, Run>();
  const messageOf = (from: Run, content: string): TextMessage => {
    const message: TextMessage = { role: 'user', content };
    // An image may be why a run failed, and must not fail every run after it.
    if (from === run || from.status !== 'failed') shownWith.set(message, from);
    return message;
  };
  const requestOf = (from: Run, before?: Run): TextMessage =>
    messageOf(from, requestText(conversation, from, historyTokens, before));
  const after = (earlier: Run[], opening?: string): Promise<Transcript> => {
    const request = opening === undefined ? requestOf(run, earlier.at(-1)) : messageOf(run, opening);
    return conversationMessages({ earlier, alias, requestOf }, run, thread, request, historyTokens);
  };
  const withNote = (system: string, { messages }: Transcript, note: StatusNote): TextMessage[] => {
    (messages.at(-1) as TextMessage).content += noteText(note);
    return [{ role: 'system', content: system }, ...messages];
  };

  if (call?.kind === 'task' && call.task) {
    const { role, prompt, output } = call.task;
    const opening = `${shorten(prompt, 3 * historyTokens)}${output && role === 'executor' ? `\n${outputWanted(output)}` : ''}`;
    const system = `${roleOf[role]}\n${describeToday(call.startedAt ?? now, settings.timeZone)}`;
    const note = { text: retryNote(thread) };
    return { messages: withNote(system, await after([], opening), note), ...(note.text && { note }) };
  }

  const isSubAgent = call?.kind === 'sub-agent';
  const isTask = call?.kind === 'task';
  const plans = settings.planning !== 'never' && tools.length > 0;
  const kept = keptRuns(conversation);
  let system: string;
  let history: Transcript;
  if (isSubAgent) {
    system = subAgentSystemPrompt(plans, instructions);
    history = await after([], subAgentTask(call, thread, 2 * historyTokens));
  } else if (isTask) {
    const files = subAgent ? '' : filesText(run, historyTokens);
    system = taskSystemPrompt(instructions);
    history = await after([], `${taskPrompt(planOf(run, call)?.goal ?? '', call)}\n\n${files}`.trimEnd());
  } else {
    system = systemPrompt(plans ? settings.planning : 'never', instructions);
    history = await after(kept.slice(0, kept.indexOf(run)));
  }

  const describePage = (context: Json = null): string => {
    // The context at Send was stored at this length, and must compare equal.
    const page = shorten(shorten(context ?? '', settings.historyTokens), historyTokens);
    return typeof page === 'string' ? page : JSON.stringify(page);
  };
  // A script has the ranges in `calendar`, and a thread that has written one goes on with scripts.
  const needsRanges =
    !plans || isTask || (!thread.plan && tools.some(({ input }) => takesPeriod(input.json)));
  const note = statusNote({
    run,
    thread,
    limits,
    planning: settings.planning ?? 'auto',
    tools,
    history,
    now: describeNow(now, settings.timeZone),
    standing: [
      ...(needsRanges ? [describeRanges(now, settings.timeZone)] : []),
      ...(plans ? dataBuiltIns(subAgent ? [] : kept, run, thread, history.messages) : []),
    ],
    page: describePage(pageContext),
    pageAtSend: describePage(subAgent || run.context === undefined ? pageContext : run.context),
  });
  const messages = withNote(system, history, note);

  const usesBackground =
    tools.some(({ definition }) => definition.subAgent?.background) ||
    backgroundCalls(run, thread.id).length > 0;
  const builtIn = [
    ...(plans ? planTools : []),
    ...(settings.questions !== false && tools.length && !isTask ? [questionTool] : []),
    ...(usesBackground ? backgroundTools : []),
    ...(mentionsMore(messages) ? [readMoreTool] : []),
  ];
  // A page's own tool of the same name takes the place of a built-in one.
  const isFree = ({ function: { name } }: ModelTool): boolean => !tools.some((tool) => tool.name === name);
  // Ours come first: they are the same on every page, so they stay cached when the page's tools change.
  const offered = [...builtIn.filter(isFree), ...describeTools(tools)];
  return {
    messages: subAgent ? messages : withImages(messages, shownWith),
    ...(offered.length && { tools: offered }),
    note,
  };
}
