// The part of node-llama-cpp that the demo uses. The package is not installed when this is compiled.

export interface Runtime {
  getLlama(options: { build: 'never'; logLevel: 'error'; maxThreads: number }): Promise<Llama>;
  createModelDownloader(options: DownloadOptions): Promise<{ download(): Promise<string> }>;
  resolveChatWrapper(model: LlamaModel, options: object): ChatWrapper;
  QwenChatWrapper: new (options: object) => ChatWrapper;
  LlamaChat: new (options: { contextSequence: Sequence; chatWrapper: ChatWrapper }) => LlamaChat;
  LlamaText: (...values: unknown[]) => LlamaText;
  SpecialTokensText: new (text: string) => object;
}

interface DownloadOptions {
  modelUri: string;
  dirPath: string;
  fileName: string;
  headers: Record<string, string>;
  tokens: { huggingFace: null };
  onProgress(status: { downloadedSize: number }): void;
}

interface Llama {
  gpu: string | false;
  cpuMathCores: number;
  maxThreads: number;
  loadModel(options: { modelPath: string }): Promise<LlamaModel>;
}

export interface LlamaModel {
  trainContextSize: number;
  tokenizer: unknown;
  fileInfo: { metadata: { general: { architecture: string } } };
  createContext(options: object): Promise<{ contextSize: number; getSequence(): Sequence }>;
}

interface Sequence {
  nextTokenIndex: number;
  tokenMeter: { usedOutputTokens: number };
  compareContextTokens(tokens: number[]): { firstDifferentIndex: number };
  adaptStateToTokens(tokens: number[], allowShift: boolean): Promise<void>;
  evaluateWithoutGeneratingNewTokens(tokens: number[]): Promise<void>;
}

interface LlamaText {
  tokenize(tokenizer: unknown): number[];
  toJSON(): unknown;
}

export interface FunctionCall {
  type: 'functionCall';
  name: string;
  params: unknown;
  result: string;
  /** Marks the first call of a reply. */
  startsNewChunk: boolean;
}

export type HistoryItem =
  { type: 'system' | 'user'; text: unknown } | { type: 'model'; response: (string | FunctionCall)[] };

export type Functions = Record<string, { description?: string | undefined; params: object }>;

export interface ContextOptions {
  chatHistory: HistoryItem[];
  availableFunctions?: Functions;
}

export interface ChatWrapper {
  settings: {
    functions: {
      call: { prefix: LlamaText | string };
      parallelism: { result: { sectionSuffix: LlamaText } };
    };
  };
  generateContextState(options: ContextOptions): { contextText: LlamaText };
  generateModelResponseText(response: unknown[]): LlamaText;
  generateAvailableFunctionsSystemText(functions: Functions, options: object): LlamaText;
}

export interface ArgumentsChunk {
  callIndex: number;
  functionName: string;
  paramsChunk: string;
}

interface LlamaChat {
  dispose(): void;
  generateResponse(
    history: HistoryItem[],
    options: {
      onTextChunk(text: string): void;
      onFunctionCallParamsChunk(chunk: ArgumentsChunk): void;
      [option: string]: unknown;
    },
  ): Promise<{ metadata: { stopReason: string } }>;
}
