// Stands in for node-llama-cpp, with no model. A token is a byte. test/full/embedded.spec.js runs the real library.
import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';

export async function createModelDownloader({ modelUri, dirPath, fileName, onProgress }) {
  async function* counted(chunks) {
    let downloadedSize = 0;
    for await (const chunk of chunks) {
      downloadedSize += chunk.length;
      onProgress({ downloadedSize });
      yield chunk;
    }
  }
  const download = async () =>
    pipeline((await fetch(modelUri)).body, counted, createWriteStream(join(dirPath, fileName)));
  return { download };
}

/**
 * `reply()` gives `{ text, calls }`, which is written a character at a time. `prompts` gets each prompt, and `reads`
 * the length of each piece that is read. With `tagsCalls`, a call is written as Qwen writes it.
 */
export function standInRuntime(reply, { tagsCalls = false, contextSize = 100_000, pieceMs = 0 } = {}) {
  let held = [];
  const prompts = [];
  const reads = [];
  const sequence = {
    tokenMeter: { usedOutputTokens: 0 },
    get nextTokenIndex() {
      return held.length;
    },
    compareContextTokens(tokens) {
      const different = held.findIndex((token, index) => token !== tokens[index]);
      return { firstDifferentIndex: different < 0 ? held.length : different };
    },
    async adaptStateToTokens(tokens) {
      held = held.slice(0, this.compareContextTokens(tokens).firstDifferentIndex);
    },
    async evaluateWithoutGeneratingNewTokens(tokens) {
      await sleep(pieceMs);
      reads.push(tokens.length);
      held.push(...tokens);
    },
  };
  const render = ({ chatHistory, availableFunctions }) => JSON.stringify([availableFunctions, chatHistory]);
  const wrapper = {
    settings: { functions: { call: { prefix: tagsCalls ? '<tool_call>\n{"name": "' : '||call: ' } } },
    generateContextState: (options) => ({
      contextText: { tokenize: () => [...Buffer.from(render(options))] },
    }),
  };

  class LlamaChat {
    constructor({ chatWrapper }) {
      this.chatWrapper = chatWrapper;
    }
    dispose() {}
    async generateResponse(chatHistory, { functions, maxTokens, signal, ...listeners }) {
      const { contextText } = this.chatWrapper.generateContextState({
        chatHistory,
        availableFunctions: functions,
      });
      const [described, history] = JSON.parse(Buffer.from(contextText.tokenize()));
      prompts.push({ described, history, functions });
      const { text = '', calls = [] } = reply();
      function* writing() {
        for (const character of text) yield () => listeners.onTextChunk(character);
        for (const [callIndex, call] of calls.entries()) {
          const functionName = tagsCalls ? Object.keys(functions)[0] : call.name;
          for (const paramsChunk of `${JSON.stringify(tagsCalls ? call : call.arguments)}\n\n\n\n`) {
            yield () => listeners.onFunctionCallParamsChunk({ callIndex, functionName, paramsChunk });
          }
        }
      }
      let written = 0;
      for (const write of writing()) {
        await new Promise(setImmediate);
        signal.throwIfAborted();
        write();
        sequence.tokenMeter.usedOutputTokens++;
        if (++written === maxTokens) return { metadata: { stopReason: 'maxTokens' } };
      }
      return { metadata: { stopReason: 'eogToken' } };
    }
  }

  const model = {
    trainContextSize: contextSize,
    fileInfo: { metadata: { general: { architecture: 'stand-in' } } },
    createContext: async () => ({ contextSize, getSequence: () => sequence }),
  };
  return {
    prompts,
    reads,
    createModelDownloader,
    getLlama: async () => ({ cpuMathCores: 1, loadModel: async () => model }),
    resolveChatWrapper: () => wrapper,
    LlamaChat,
    LlamaText: String,
    SpecialTokensText: String,
  };
}
