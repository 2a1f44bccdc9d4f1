import type { ArgumentsChunk, ChatWrapper, Functions, Runtime } from './runtime-types.js';

const openingTag = '<tool_call>';
const anyObject = { type: 'object', additionalProperties: true };

/**
 * What `LlamaChat` needs for a reply that may call the `described` functions.
 *
 * The library uses a function's `params` both to describe it and as the grammar of its arguments. That grammar
 * makes every property required, and reads `anyOf` as `null`. So the model is shown the real schemas, and held
 * only to a known name and a JSON object. The caller validates the arguments, as it must with any provider.
 */
export function offerFunctions(
  { LlamaText, SpecialTokensText }: Runtime,
  wrapper: ChatWrapper,
  described: Functions,
  onArguments: (chunk: ArgumentsChunk) => void,
) {
  const names = Object.keys(described);
  const chatWrapper: ChatWrapper = Object.create(wrapper);
  chatWrapper.generateContextState = (options) =>
    wrapper.generateContextState({ ...options, availableFunctions: described });

  if (
    names.length === 0 ||
    !String(wrapper.settings.functions.call.prefix).endsWith(`${openingTag}\n{"name": "`)
  ) {
    const functions = Object.fromEntries(names.map((name) => [name, { params: anyObject }]));
    return { chatWrapper, functions, onFunctionCallParamsChunk: onArguments };
  }

  // Qwen and SmolLM3 close the arguments and the call with one token, `}}`. A grammar of the arguments alone forbids
  // it, and the model then writes more arguments without end. So the opening tag stands as the one function's name, and
  // the whole call as its `params`.
  const call = {
    prefix: '',
    // SmolLM3 often leaves the tag out. Once it has named a tool so, it starts that call again inside one.
    prefixAlternateMatches: [
      LlamaText(new SpecialTokensText(openingTag)),
      ...names.map((name) => `{"name": "${name}", "arguments"`),
    ],
    paramsPrefix: '\n',
    suffix: LlamaText(new SpecialTokensText('\n</tool_call>')),
  };
  chatWrapper.settings = { ...wrapper.settings, functions: { ...wrapper.settings.functions, call } };
  const params = { type: 'object', properties: { name: { enum: names }, arguments: anyObject } };
  return {
    chatWrapper,
    functions: { [openingTag]: { params } },
    onFunctionCallParamsChunk: unwrapCalls(onArguments),
  };
}

/** Turns the chunks of `{"name": …, "arguments": …}` into chunks of the arguments alone. */
function unwrapCalls(onArguments: (chunk: ArgumentsChunk) => void) {
  const calls: { text: string; sent: number }[] = [];
  return ({ callIndex, paramsChunk }: ArgumentsChunk) => {
    calls[callIndex] ??= { text: '', sent: 0 };
    const call = calls[callIndex];
    call.text += paramsChunk;
    // A brace at the end is held back, as it may be the call's own.
    const [, name, written] =
      call.text.match(/^{\s*"name": ?(".*?"),\s*"arguments": ?(.*?)(?:}\s*)?$/s) ?? [];
    if (name === undefined || written === undefined) return;
    onArguments({ callIndex, functionName: JSON.parse(name), paramsChunk: written.slice(call.sent) });
    call.sent = written.length;
  };
}
