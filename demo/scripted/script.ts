import { briefs } from '../report/briefs.js';
import { type DeskReply, deskReplies, deskStepReply } from './desk-replies.js';
import { type Reply, replies } from './replies.js';
import { reportReplies, specialistReply } from './report-replies.js';

interface Message {
  role: string;
  /** A list if the visitor attached an image, which no fixed reply looks at. */
  content: string | null | readonly object[];
}

interface ScriptReport {
  status?: string;
  result?: unknown;
  error?: string;
  /** The calls that did not simply succeed. */
  calls?: { status: string }[];
}

interface Request {
  messages: readonly Message[];
  tools?: readonly { function: { name: string } }[];
}

const offScript = (prompts: Iterable<string>) =>
  [
    'These replies are scripted: no model is running, and I know only the starter prompts. **New chat** offers them as buttons.\n',
    ...[...prompts].map((prompt) => `- ${prompt}`),
  ].join('\n');

/**
 * The replies of the tour and of `npm start -- --scripted`, in the function form that `scriptedModel` takes.
 * It keeps no state, so any number of tabs and reloads can share it.
 */
export function demoScript() {
  return ({ messages, tools = [] }: Request) => {
    const asked = messages.findLastIndex((message) => message.role === 'user');
    const prompt = contentOf(messages[asked]).trim().replaceAll("'", '’');
    const report = messages.slice(asked).findLast((message) => message.role === 'tool');
    if (tools.some((tool) => tool.function.name === 'requestRefund')) {
      const reply = deskReplies.get(prompt);
      if (!reply) return offScript(deskReplies.keys());
      return report ? reviewCall(reply, contentOf(report)) : { calls: [reply.call] };
    }
    const system = contentOf(messages[0]);
    const specialist = specialistReply(system, prompt);
    if (specialist) return report ? reviewCall(specialist, contentOf(report)) : { calls: [specialist.call] };
    const plans = system.includes(briefs.editor) ? reportReplies : replies;
    const reply = plans.get(prompt);
    if (!reply) return deskStepReply(prompt) ?? offScript(plans.keys());
    return report ? review(reply, contentOf(report)) : { plan: reply.plan };
  };
}

/** Without the status block that the SDK adds to the last message. */
const contentOf = (message?: Message) =>
  (typeof message?.content === 'string' ? message.content : '').replace(/\n\n<status>.*<\/status>\s*$/s, '');

function review(reply: Reply, report: string): string {
  const { status, result, error = '', calls = [] } = JSON.parse(report) as ScriptReport;
  if (status === 'succeeded') return reply.answer(result as never);
  if (calls.some((call) => call.status === 'denied'))
    return 'You declined, so I stopped there. Only what you approved has been done.';
  return `A step did not succeed, so I stopped there. ${error}`.trim();
}

/** A plain success is reported as its bare result, and anything else with a status. */
function reviewCall(reply: DeskReply, report: string): string {
  const parsed = JSON.parse(report);
  const { status = 'succeeded', result = parsed, error = '' } = parsed;
  if (status === 'succeeded') return reply.answer(result as never);
  if (status === 'unknown') return 'I could not confirm that refund. Your order shows whether it was paid.';
  return `I’m sorry, that refund was not made. ${error}`.trim();
}
