/** A model on Hugging Face. */
export interface HubModel {
  name: string;
  repository: string;
  /** The GGUF file's name in the cache, and in the repository too unless there is a `checkpoint`. */
  file: string;
  /** The files to convert, for a model that is not fetched as GGUF. */
  checkpoint?: Record<string, { bytes: number; sha256: string }>;
}

/** In order of preference. The next one is tried when the hub refuses the one before. Both are Apache-2.0. */
export const hubModels: HubModel[] = [
  { name: 'Qwen3-4B', repository: 'Qwen/Qwen3-4B-GGUF', file: 'Qwen3-4B-Q4_K_M.gguf' },
  {
    name: 'SmolLM2-1.7B-Instruct',
    repository: 'HuggingFaceTB/SmolLM2-1.7B-Instruct',
    file: 'SmolLM2-1.7B-Instruct-Q8_0.gguf',
    checkpoint: {
      'config.json': {
        bytes: 908,
        sha256: '994f50b16abb4ae00880baefe03c10260b5bd608d2bf586f7056ca05a534feea',
      },
      'tokenizer_config.json': {
        bytes: 3764,
        sha256: '4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df',
      },
      'tokenizer.json': {
        bytes: 2_104_556,
        sha256: '9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c',
      },
      'model.safetensors': {
        bytes: 3_422_777_952,
        sha256: 'f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8',
      },
    },
  },
];
