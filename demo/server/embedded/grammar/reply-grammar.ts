import { type Conversation, currentExchange, reportedSteps } from '../chat/conversation.js';
import type { Dialect } from '../chat/dialect.js';
import { recipeFor } from '../chat/recipe.js';
import { isPlanTool } from '../chat/request.js';
import { anyAnswer, groundedAnswer } from './answer-grammar.js';
import { guidedSteps } from './guided-steps.js';
import { argumentsOf, openSteps } from './plan-grammar.js';
import { either, Grammar, literal } from './schema-grammar.js';
import { commands } from './shortlist.js';

const mostCalls = 4;

/** The SDK's own tools, which cannot be steps of a plan. */
const directOnly = ['ask_user', 'read_more'];

/** Allows a plain answer, or calls of the request's tools with arguments that fit their schemas. */
export function replyGrammar(conversation: Conversation, dialect: Dialect): string {
  const grammar = new Grammar();
  const tools = conversation.tools.filter((tool) => !isPlanTool(tool));
  const stepTools = tools.filter(({ name }) => !directOnly.includes(name));
  const offers = (name: string) => conversation.tools.some((tool) => tool.name === name);
  const guided = dialect.guided && offers('create_plan');
  const answer = guided ? groundedAnswer(grammar, conversation) : anyAnswer;

  const { request, since } = currentExchange(conversation);
  const reported = since.flatMap(reportedSteps);
  // Left to choose, a small model plans again after a plan that worked, or after the user said no.
  const mayGoOn =
    since.length === 0 || (since.length === 2 && reported.some(({ status }) => status === 'failed'));
  if (tools.length === 0 || conversation.progress.includes('Call no tools') || (guided && !mayGoOn)) {
    return grammar.toText(answer);
  }

  const call = (name: string, args: string) => `${literal(`{"name": "${name}", "arguments": `)} ${args} "}"`;
  const calls: string[] = [];
  if (!guided) {
    const direct = grammar.rule(either(tools.map((tool) => call(tool.name, argumentsOf(grammar, tool)))));
    calls.push(`${direct} (${literal(dialect.between)} ${direct}){0,${mostCalls - 1}}`);
  }
  const planTool = reported.length > 0 ? 'revise_plan' : 'create_plan';
  const steps =
    offers(planTool) &&
    (guided
      ? guidedSteps(grammar, conversation, stepTools, reported)
      : openSteps(grammar, stepTools, reported));
  if (steps) {
    const goal = reported.length > 0 ? [] : [{ name: 'goal', value: 'label', required: true }];
    calls.push(
      call(planTool, grammar.object([...goal, { name: 'steps', value: `"[" ${steps} "]"`, required: true }])),
    );
  }
  if (calls.length === 0) return grammar.toText(answer);
  const calling = `${literal(dialect.open)} ${either(calls)} ${literal(dialect.close)}`;
  if (!guided) return grammar.toText(`${answer} (${calling})? | ${calling}`);
  // A small model declines even orders that a tool exists to carry out.
  const isOrder = recipeFor(conversation) || stepTools.some((tool) => commands(request, tool));
  // Instructions that speak of "your tool" are a specialist's, which is asked in order to use it.
  const mustCall = since.length === 0 && (isOrder || /\byour tool\b/.test(conversation.system));
  return grammar.toText(mustCall ? calling : `${answer} | ${calling}`);
}
