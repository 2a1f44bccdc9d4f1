import type { Turn } from '../engine.js';
import { type Conversation, type Entry, readConversation, reportedSteps } from './conversation.js';
import { describeData, describeTool } from './describe.js';
import { type Dialect, spacedJson, writeCalls } from './dialect.js';
import { examples } from './examples.js';
import { withGuidedRules } from './guided-rules.js';

/**
 * What the model reads. Only text after the first change has to be read again, so the order runs from
 * the steady to the changing: examples, tools, date and page, instructions, messages, progress.
 */
export function promptTurns(conversation: Conversation, dialect: Dialect): Turn[] {
  const shown = dialect.guided && conversation.tools.length > 0 ? [readConversation(examples)] : [];
  return [...shown, dialect.guided ? withGuidedRules(conversation) : conversation].flatMap((each) =>
    turnsOf(each, dialect),
  );
}

function turnsOf({ system, tools, entries, setting, progress }: Conversation, dialect: Dialect): Turn[] {
  const howToCall = `To call tools, reply with only:\n${dialect.open}{"name": <tool name>, "arguments": <JSON object>}${dialect.close}`;
  const toolList =
    tools.length > 0
      ? [`Tools:\n${tools.map(describeTool).join('\n')}`, dialect.guided ? '' : howToCall]
      : [];
  const turns: Turn[] = [];
  const add = (role: Turn['role'], text: string) => {
    const previous = turns.at(-1);
    if (text && previous?.role === role) previous.text += `\n\n${text}`;
    else if (text) turns.push({ role, text });
  };
  for (const part of [...toolList, setting, system]) add('system', part);

  let request = '';
  for (const [index, entry] of entries.entries()) {
    if (entry.role === 'user') {
      request = entry.text;
      add('user', request);
    } else if (entry.role === 'assistant') {
      add('assistant', entry.text);
      if (entry.calls.length > 0) add('assistant', writeCalls(entry.calls, dialect));
    } else if (dialect.guided) {
      add('user', describeResult(entry));
      // By the end of a long result, a small model has forgotten what it was for.
      if (entries[index + 1]?.role !== 'tool') add('user', `Answer from these results: ${request}`);
    } else {
      add('user', `<tool_response>\n${spacedJson(entry.result)}\n</tool_response>`);
    }
  }
  // A guided model is offered only valid next actions by its grammar, and would quote the hint back.
  if (!dialect.guided) add('user', progress);
  return turns;
}

/** Each step's result under the title that the model gave it, which says what the figures are. */
function describeResult(entry: Entry & { role: 'tool' }): string {
  const steps = reportedSteps(entry);
  if (steps.length === 0) return `Result:\n${describeData(entry.result)}`;
  const planned: { id?: string; title?: string }[] = Object(entry.call?.arguments).steps;
  const sections = steps.map(({ id, status, ...outcome }) => {
    const title = (Array.isArray(planned) && planned.find((step) => step?.id === id)?.title) || id;
    return `${title} (${status}):\n${describeData(status === 'succeeded' ? outcome.result : outcome)}`;
  });
  return sections.join('\n\n');
}
