import { availableParallelism } from 'node:os';
import { chatWrapperFor } from './chat-format.js';
import { offerFunctions } from './function-calls.js';
import type { ArgumentsChunk, Functions, HistoryItem, Runtime } from './runtime-types.js';

export interface Prompt {
  /** Ends with the model's turn, which the reply continues. */
  history: HistoryItem[];
  functions: Functions;
}

interface Generation extends Prompt {
  maxTokens: number;
  temperature: number;
  signal: AbortSignal;
  onText(text: string): void;
  onArguments(chunk: ArgumentsChunk): void;
}

export interface Outcome {
  /** Prompt tokens that were still in memory from the request before. */
  cachedTokens: number;
  outputTokens: number;
  cutShort: boolean;
}

/** A loaded model. It serves one generation at a time, in order of arrival. */
export interface Engine {
  contextSize: number;
  countTokens(prompt: Prompt): number;
  generate(generation: Generation): Promise<Outcome>;
  /** Reads a prompt's start, so that a later generation need not. It leaves alone a conversation that began so. */
  readAhead(prompt: Prompt, signal: AbortSignal): Promise<void>;
  /** How far `readAhead` is, while it reads. */
  readPercent(): number | undefined;
}

const largestContext = 16_384;

/** The prompt is read in pieces of this many tokens, so that a cancelled request stops soon. */
const pieceTokens = 64;

export async function loadEngine(runtime: Runtime, modelPath: string): Promise<Engine> {
  const llama = await runtime.getLlama({ build: 'never', logLevel: 'error', maxThreads: 0 });
  // More threads than usable cores spin against each other, and the default is at least four.
  llama.maxThreads = Math.min(llama.cpuMathCores, availableParallelism());
  const model = await llama.loadModel({ modelPath });
  const context = await model.createContext({
    contextSize: { max: Math.min(model.trainContextSize, largestContext) },
    threads: llama.maxThreads,
    flashAttention: llama.gpu ? 'auto' : false,
  });
  const sequence = context.getSequence();
  const wrapper = chatWrapperFor(runtime, model);

  const tokenize = ({ history, functions }: Prompt) =>
    wrapper
      .generateContextState({ chatHistory: history, availableFunctions: functions })
      .contextText.tokenize(model.tokenizer);

  /** Reads `tokens`, and returns how many of them were in memory already. */
  async function read(tokens: number[], signal: AbortSignal): Promise<number> {
    signal.throwIfAborted();
    await sequence.adaptStateToTokens(tokens, false);
    const cachedTokens = sequence.nextTokenIndex;
    while (sequence.nextTokenIndex < tokens.length) {
      const start = sequence.nextTokenIndex;
      await sequence.evaluateWithoutGeneratingNewTokens(tokens.slice(start, start + pieceTokens));
      signal.throwIfAborted();
    }
    return cachedTokens;
  }

  let tokensAhead: number | undefined;
  async function readAhead(prompt: Prompt, signal: AbortSignal): Promise<void> {
    // Whatever two different questions have in common is the constant start.
    const [one = [], other = []] = ['a', 'b'].map((text) =>
      tokenize({ ...prompt, history: prompt.history.toSpliced(-1, 0, { type: 'user', text }) }),
    );
    const start = one.slice(
      0,
      one.findIndex((token, index) => token !== other[index]),
    );
    if (sequence.compareContextTokens(start).firstDifferentIndex >= start.length) return;
    tokensAhead = start.length;
    await read(start, signal).finally(() => {
      tokensAhead = undefined;
    });
  }

  async function run(generation: Generation): Promise<Outcome> {
    const { history, functions, maxTokens, temperature, signal, onText, onArguments } = generation;
    // The last token is left to the library, since sampling needs its output.
    const cachedTokens = await read(tokenize(generation).slice(0, -1), signal);
    const { chatWrapper, ...calling } = offerFunctions(runtime, wrapper, functions, onArguments);
    const chat = new runtime.LlamaChat({ contextSequence: sequence, chatWrapper });
    const before = sequence.tokenMeter.usedOutputTokens;
    const { metadata } = await chat
      .generateResponse(history, {
        ...calling,
        maxTokens,
        temperature,
        signal,
        // Code and figures repeat their tokens for good reason.
        repeatPenalty: false,
        // By default a tenth of the context is kept free, by silently dropping the oldest turns.
        contextShift: { size: 1 },
        onTextChunk: onText,
      })
      .finally(() => chat.dispose());
    const outputTokens = sequence.tokenMeter.usedOutputTokens - before;
    return { cachedTokens, outputTokens, cutShort: metadata.stopReason === 'maxTokens' };
  }

  let queue: Promise<unknown> = Promise.resolve();
  function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = queue.then(work);
    queue = result.catch(() => {});
    return result;
  }
  return {
    contextSize: context.contextSize,
    countTokens: (prompt) => tokenize(prompt).length,
    generate: (generation) => inTurn(() => run(generation)),
    readAhead: (prompt, signal) => inTurn(() => readAhead(prompt, signal)),
    readPercent: () => tokensAhead && Math.floor((100 * sequence.nextTokenIndex) / tokensAhead),
  };
}
