import { type Conversation, currentExchange, reportedSteps } from './conversation.js';
import type { Dialect } from './dialect.js';
import { groundedValues, mentionsIn } from './grounding.js';
import { isPlanTool, type Schema } from './request.js';
import { either, Grammar, literal } from './schema-grammar.js';
import { stepsGrammar, type ToolArguments } from './steps-grammar.js';

const mostCalls = 4;

/** The reply reader takes a leading `<` for the start of a call. */
const answer = String.raw`[^< \t\r\n] [^\x00]*`;

/** Allows a plain answer, or calls of the request's tools with arguments that fit their schemas. */
export function replyGrammar(conversation: Conversation, dialect: Dialect): string {
  const grammar = new Grammar();
  const tools = conversation.tools.filter((tool) => !isPlanTool(tool));
  const offers = (name: string) => conversation.tools.some((tool) => tool.name === name);
  const { since } = currentExchange(conversation);
  const reported = since.flatMap(reportedSteps);
  const latest = reportedSteps(since.at(-1));

  // Left to choose, a small model plans again after a plan that worked, or after the user said no.
  const settled = latest.length > 0 && !latest.some(({ status }) => status === 'failed');
  const isLastReply = conversation.progress.includes('Call no tools');
  if (tools.length === 0 || isLastReply || (dialect.guided && (settled || since.length > 2)))
    return grammar.toText(answer);

  const mentions = dialect.guided ? mentionsIn(conversation) : undefined;
  const argumentsOf: ToolArguments = ({ parameters }, referenceFor) => {
    if (!parameters?.properties) return 'object';
    const field = ([name, schema]: [string, Schema]) => {
      const required = parameters.required?.includes(name) ?? false;
      const allowed = mentions && !required ? groundedValues(name, schema, tools, mentions) : undefined;
      const reference = referenceFor?.(name, schema);
      const written =
        allowed?.length === 0 ? undefined : grammar.value(allowed ? { enum: allowed } : schema, reference);
      const choices = [written, reference].filter((choice) => choice !== undefined);
      return choices.length > 0 ? [{ name, value: either(choices), required }] : [];
    };
    return grammar.object(Object.entries(parameters.properties).flatMap(field));
  };

  const call = (name: string, args: string) => `${literal(`{"name": "${name}", "arguments": `)} ${args} "}"`;
  const choices: string[] = [];
  if (!dialect.guided || !offers('create_plan')) {
    const direct = grammar.rule(either(tools.map((tool) => call(tool.name, argumentsOf(tool)))));
    choices.push(`${direct} (${literal(dialect.between)} ${direct}){0,${mostCalls - 1}}`);
  }
  const planTool = reported.length > 0 ? 'revise_plan' : 'create_plan';
  if (offers(planTool)) {
    const value = stepsGrammar({ grammar, tools, reported, argumentsOf, guided: dialect.guided });
    const goal = reported.length > 0 ? [] : [{ name: 'goal', value: 'label', required: true }];
    choices.push(call(planTool, grammar.object([...goal, { name: 'steps', value, required: true }])));
  }
  return grammar.toText(`${answer} | ${literal(dialect.open)} ${either(choices)} ${literal(dialect.close)}`);
}
