// The part of node-llama-cpp that the engine uses. The package is not installed when this is compiled.

export interface Runtime {
  getLlama(options: { build: 'never'; logLevel: 'error'; maxThreads: number }): Promise<Llama>;
  resolveChatWrapper(model: LlamaModel, options: object): ChatWrapper;
  InputLookupTokenPredictor: new (options: object) => object;
  LlamaGrammarEvaluationState: new (options: { model: LlamaModel; grammar: object }) => object;
}

export interface Llama {
  gpu: string | false;
  cpuMathCores: number;
  maxThreads: number;
  loadModel(options: { modelPath: string }): Promise<LlamaModel>;
  createGrammar(options: { grammar: string }): Promise<object>;
}

export interface LlamaModel {
  trainContextSize: number;
  tokenizer: unknown;
  tokens: { bos: number | null };
  fileInfo: { metadata: { tokenizer?: { chat_template?: string } } };
  detokenize(tokens: number[], specialTokens: boolean, lastTokens: number[]): string;
  createContext(options: object): Promise<{ contextSize: number; getSequence(options: object): Sequence }>;
}

export interface Sequence {
  nextTokenIndex: number;
  adaptStateToTokens(tokens: number[], allowShift: boolean): Promise<void>;
  evaluateWithoutGeneratingNewTokens(tokens: number[]): Promise<void>;
  evaluate(tokens: number[], options: object): AsyncIterable<number>;
}

export interface ChatWrapper {
  generateContextState(options: { chatHistory: object[] }): {
    contextText: { tokenize(tokenizer: unknown): number[] };
  };
}
