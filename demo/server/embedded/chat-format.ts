import type { ChatWrapper, ContextOptions, Functions, LlamaModel, Runtime } from './runtime-types.js';

/** A tool's result is text already, and would otherwise be quoted and escaped a second time. */
const plainResults = { _flatFunctionResultString: true };

/** The library's chat wrapper for this model, with thinking off. */
export function chatWrapperFor(runtime: Runtime, model: LlamaModel): ChatWrapper {
  if (model.fileInfo.metadata.general.architecture === 'smollm3') return smolLm3Wrapper(runtime);
  return runtime.resolveChatWrapper(model, {
    customWrapperSettings: { qwen: { thoughts: 'discourage', ...plainResults } },
  });
}

/**
 * The library has no wrapper for SmolLM3, and cannot derive one, as the model's template leaves calls out of the
 * history. Its turns and calls are Qwen's. It adds headings to the system turn, and an empty thought to each reply.
 */
function smolLm3Wrapper({ QwenChatWrapper, LlamaText, SpecialTokensText }: Runtime): ChatWrapper {
  const noThought = new SpecialTokensText('<think>\n\n</think>\n');
  // The template also states the server's date here, which may not be the visitor's.
  const heading =
    '## Metadata\n\nKnowledge Cutoff Date: June 2025\nReasoning Mode: /no_think\n\n## Custom Instructions';

  class SmolLm3ChatWrapper extends QwenChatWrapper {
    override generateContextState(options: ContextOptions) {
      const chatHistory = [{ type: 'system' as const, text: heading }, ...options.chatHistory];
      return super.generateContextState({ ...options, chatHistory });
    }
    override generateAvailableFunctionsSystemText(functions: Functions, options: object) {
      // Qwen's section opens with "# Tools", and SmolLM3's with "### Tools".
      return LlamaText('##', super.generateAvailableFunctionsSystemText(functions, options), '\n\n');
    }
    override generateModelResponseText(response: unknown[]) {
      return LlamaText(noThought, super.generateModelResponseText(response));
    }
  }

  const wrapper = new SmolLm3ChatWrapper(plainResults);
  const { parallelism } = wrapper.settings.functions;
  parallelism.result.sectionSuffix = LlamaText(parallelism.result.sectionSuffix, noThought);
  return wrapper;
}
