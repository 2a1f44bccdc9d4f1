import type { Fields } from '../guards/pinned-request.js';
import { ProxyError } from '../proxy-error.js';
import type { Answer, Upstream } from './call.js';
import { chatReply } from './chat-reply.js';
import { asBase64 } from './embeddings-reply.js';
import type { Model } from './models.js';
import type { FallbackOptions } from './options.js';
import type { Preset } from './presets.js';
import { adapt, type Lesson } from './requests/adapt.js';
import { chatRequest, withExtras } from './requests/fit-request.js';
import { type ChatBody, without } from './requests/message.js';
import { responsesReply } from './responses/reply.js';
import { responsesRequest } from './responses/request.js';

const chat = { path: '/chat/completions', request: chatRequest, reply: chatReply };
const responses = { path: '/responses', request: responsesRequest, reply: responsesReply };

const mostAdaptations = 4;

/** Calls one model on one upstream, and remembers what its refusals have taught. */
export function createTarget(model: FallbackOptions, upstream: Upstream): Model['call'] {
  const api = upstream.api === 'responses' ? responses : chat;
  const extras = { ...upstream.body, ...model.body };
  let learnt: Lesson = {};

  async function converse(given: ChatBody, signal: AbortSignal): Promise<Answer> {
    let body = given;
    let trying: { lesson: Lesson; lasts: boolean }[] = [];
    let refused: { text: string; error: ProxyError } | undefined;
    for (let round = 0; ; round++) {
      const lessons = trying.map(({ lesson }) => lesson);
      const preset: Preset & Lesson = Object.assign({}, upstream.preset, learnt, ...lessons);
      const capped = { ...body, max_tokens: Math.min(body.max_tokens, preset.ceiling ?? Infinity) };
      const sent = { model: model.name, ...withExtras(api.request(capped, preset), extras) };
      if (refused && refused.text === JSON.stringify(sent)) throw refused.error;
      try {
        const answer = await upstream.send(api.path, sent, signal);
        // Only the last change is known to have mattered. A caller can put any words in a refusal.
        if (trying.at(-1)?.lasts) learnt = { ...learnt, ...lessons.at(-1) };
        return { ...answer, pieces: api.reply(answer, upstream.redact) };
      } catch (error) {
        if (!(error instanceof ProxyError) || round === mostAdaptations) throw error;
        const change = adapt(error, capped, preset);
        if (!change) throw error;
        refused = { text: JSON.stringify(sent), error };
        if ('lesson' in change) {
          if (change.lesson.capField && lessons.some(({ capField }) => capField)) throw error;
          trying.push(change);
        }
        // Unproven lessons are dropped, or a forged refusal could move the cap to a field that is ignored.
        else [body, trying] = [{ ...change.body, max_tokens: given.max_tokens }, []];
      }
    }
  }

  async function embed(body: Fields, signal: AbortSignal): Promise<Answer> {
    const send = (fields: Fields) =>
      upstream.send('/embeddings', { model: model.name, ...withExtras(fields, model.body ?? {}) }, signal);
    const wantsBase64 = body.encoding_format === 'base64';
    const answer = await send(body).catch((error: ProxyError) => {
      const isFormat = error.code === 'upstream_rejected' && /encoding_format|base64/.test(error.message);
      return wantsBase64 && isFormat ? send(without(body, ['encoding_format'])) : Promise.reject(error);
    });
    const pieces = chatReply(answer, upstream.redact);
    return { ...answer, pieces: wantsBase64 ? asBase64(pieces) : pieces };
  }

  return async ({ route, body }, signal) => ({
    ...(await (route === 'chat' ? converse(body as ChatBody, signal) : embed(body, signal))),
    model,
  });
}
