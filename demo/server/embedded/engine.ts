import { availableParallelism } from 'node:os';
import type { Runtime } from './runtime-types.js';

export interface Turn {
  role: 'system' | 'user' | 'assistant';
  text: string;
}

export interface Generation {
  prompt: number[];
  /** In llama.cpp's GBNF. */
  grammar: string;
  maxTokens: number;
  temperature: number;
  signal: AbortSignal;
  onText(text: string): void;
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
  chatTemplate: string;
  /** The tokens of these turns in the model's chat format, ending where the next reply starts. */
  tokenize(turns: Turn[]): number[];
  generate(generation: Generation): Promise<Outcome>;
}

const largestContext = 12_288;

/** The prompt is read in pieces of this many tokens, so that a cancelled request stops soon. */
const pieceTokens = 128;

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
  // Calls and answers mostly repeat phrases of the prompt, and checking a guessed phrase is cheaper than writing it.
  const tokenPredictor = new runtime.InputLookupTokenPredictor({
    patternLength: { min: 2 },
    predictionLength: { max: 3 },
  });
  const sequence = context.getSequence({ tokenPredictor });
  const wrapper = runtime.resolveChatWrapper(model, {
    customWrapperSettings: { qwen: { thoughts: 'discourage' } },
  });

  async function run({
    prompt,
    grammar,
    maxTokens,
    temperature,
    signal,
    onText,
  }: Generation): Promise<Outcome> {
    signal.throwIfAborted();
    // The last token is always evaluated afresh, since sampling needs its output.
    await sequence.adaptStateToTokens(prompt.slice(0, -1), false);
    const cachedTokens = sequence.nextTokenIndex;
    while (prompt.length - sequence.nextTokenIndex > pieceTokens) {
      const start = sequence.nextTokenIndex;
      await sequence.evaluateWithoutGeneratingNewTokens(prompt.slice(start, start + pieceTokens));
      signal.throwIfAborted();
    }

    const grammarEvaluationState = new runtime.LlamaGrammarEvaluationState({
      model,
      grammar: await llama.createGrammar({ grammar }),
    });
    const output: number[] = [];
    let sent = 0;
    const rest = prompt.slice(sequence.nextTokenIndex);
    for await (const token of sequence.evaluate(rest, { temperature, grammarEvaluationState })) {
      signal.throwIfAborted();
      output.push(token);
      const text = model.detokenize(output.slice(sent), true, output.slice(0, sent));
      // A token can end inside a character.
      if (!text.endsWith('\uFFFD')) {
        sent = output.length;
        onText(text);
      }
      if (output.length >= maxTokens) break;
    }
    return { cachedTokens, outputTokens: output.length, cutShort: output.length >= maxTokens };
  }

  let queue: Promise<unknown> = Promise.resolve();
  return {
    contextSize: context.contextSize,
    chatTemplate: model.fileInfo.metadata.tokenizer?.chat_template ?? '',
    tokenize(turns) {
      const chatHistory = [
        ...turns.map(({ role, text }) =>
          role === 'assistant' ? { type: 'model', response: [text] } : { type: role, text },
        ),
        { type: 'model', response: [] },
      ];
      const tokens = wrapper.generateContextState({ chatHistory }).contextText.tokenize(model.tokenizer);
      // Where the start token also opens a turn, the wrapper writes it twice.
      return tokens[0] === model.tokens.bos && tokens[1] === tokens[0] ? tokens.slice(1) : tokens;
    },
    generate(generation) {
      const outcome = queue.then(() => run(generation));
      queue = outcome.catch(() => {});
      return outcome;
    },
  };
}
