// What counts as written and as read. Both sides are counted by these same rules.
import { decode, encode } from 'gpt-tokenizer/encoding/o200k_base';

const tokensPerMessage = 3;

export const countTokens = (text) => encode(text).length;

/** The text of each token, for streaming. */
export const splitIntoTokens = (text) => encode(text).map((token) => decode([token]));

/** A call is framed as leanly as JSON allows, with no tags and no id, which favours the side that makes more. */
export const framingTokens = (name) => countTokens(`{"name":"${name}","arguments":}`);

const callTokens = ({ function: call }) => framingTokens(call.name) + countTokens(call.arguments);

/** Everything in a request that a model reads: the tools' definitions and every message. No cache is assumed. */
export function inputTokens({ tools = [], messages }) {
  let total = countTokens(JSON.stringify(tools.map((tool) => tool.function)));
  for (const { content, tool_calls = [] } of messages) {
    total += tokensPerMessage + countTokens(content ?? '');
    for (const call of tool_calls) total += callTokens(call);
  }
  return total;
}
