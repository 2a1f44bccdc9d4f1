/** A model on Hugging Face. */
export interface HubModel {
  name: string;
  repository: string;
  /** The GGUF file's name in the cache, and in the repository too unless there is a `checkpoint`. */
  file: string;
  /** The files to convert, for a model that is not fetched as GGUF. */
  checkpoint?: Record<string, { bytes: number; sha256: string }>;
}

/** In order of preference. The next one is tried when the hub refuses the one before. All are Apache-2.0. */
export const hubModels: HubModel[] = [
  { name: 'Qwen3-4B', repository: 'Qwen/Qwen3-4B-GGUF', file: 'Qwen3-4B-Q4_K_M.gguf' },
  { name: 'SmolLM3-3B', repository: 'ggml-org/SmolLM3-3B-GGUF', file: 'SmolLM3-Q4_K_M.gguf' },
  {
    name: 'SmolLM3-3B',
    repository: 'HuggingFaceTB/SmolLM3-3B',
    file: 'SmolLM3-3B-Q4_0.gguf',
    checkpoint: {
      'config.json': {
        bytes: 1915,
        sha256: 'c72b1031274ff4626e434d0019e88e95a767460135db9ee492eb80652b786af1',
      },
      'chat_template.jinja': {
        bytes: 5572,
        sha256: 'a67c8ce5792ac7cabbdd2c00d55bcea8e5f634408502ac27473e5a02366cab39',
      },
      'tokenizer.json': {
        bytes: 17_208_819,
        sha256: '7b6a500b662a34eb3f0374db856ba4ad7de4c81040571d78dc0d357238930005',
      },
      'model-00001-of-00002.safetensors': {
        bytes: 4_966_315_264,
        sha256: 'e5eed4113a925264c33e3cdf76cd9f547c06a207ef2270914a7274a2bf685ffd',
      },
      'model-00002-of-00002.safetensors': {
        bytes: 1_183_919_744,
        sha256: '6c3ad90646457295723e4da5ee8afac47006e20407b122df5174693dd8d68a43',
      },
    },
  },
];
