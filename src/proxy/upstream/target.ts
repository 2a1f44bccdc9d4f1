import { isObject } from '../../sdk/base/json.js';
import { without } from '../../shared/repair-request.js';
import type { Fields } from '../guards/request-fields.js';
import type { ProxyError } from '../proxy-error.js';
import type { Warn } from '../warnings.js';
import type { Answer, Model, Upstream } from './call.js';
import type { FallbackOptions } from './options.js';
import { asBase64, chatReply, promptLength, unlessCut } from './read-reply.js';
import { type Adaptation, adapt, type Lesson, searchOf } from './requests/adapt.js';
import { chatRequest, fitRequest, withExtras } from './requests/fit-request.js';
import type { ChatBody } from './requests/message.js';
import { responsesReply } from './responses/reply.js';
import { responsesExtras, responsesRequest } from './responses/request.js';
import { type Source, UpstreamError, upstreamError } from './upstream-error.js';

const apis = {
  chat: {
    path: '/chat/completions',
    request: chatRequest,
    reply: chatReply,
    extras: (given: Fields) => given,
  },
  responses: {
    path: '/responses',
    request: responsesRequest,
    reply: responsesReply,
    extras: responsesExtras,
  },
};

const mostAdaptations = 6;

const withLesson = (known: Lesson, { lesson = {} }: Adaptation): Lesson => ({
  ...known,
  ...lesson,
  dropped: [...new Set([...(known.dropped ?? []), ...(lesson.dropped ?? [])])],
});

/** Calls one model on one upstream, and remembers what its refusals have taught. */
export function createTarget(model: FallbackOptions, upstream: Upstream, warn: Warn): Model['call'] {
  const { host, redact } = upstream;
  const source: Source = { model: model.name, host, redact, preset: upstream.preset };
  const ownersFields = { ...upstream.body, ...model.body };
  let learnt: Lesson = {};

  function prepare(given: ChatBody, changes: Adaptation[]) {
    const preset = { ...upstream.preset, ...changes.reduce(withLesson, learnt) };
    const eased = changes.findLast((change) => change.body)?.body ?? given;
    const body = { ...eased, max_tokens: Math.min(given.max_tokens, preset.ceiling ?? Infinity) };
    const api = apis[preset.api];
    const extras = api.extras(ownersFields);
    const fields = withExtras(api.request(fitRequest(body, preset, model.name), preset), extras);
    if (preset.toolsNeedNoReasoning && fields.tools) fields.reasoning_effort = 'none';
    return {
      api,
      preset,
      body,
      extras,
      sent: { model: model.name, ...withoutPaths(fields, preset.dropped ?? []) },
    };
  }

  async function converse(given: ChatBody, signal: AbortSignal): Promise<Answer> {
    const callerWrote = searchOf(given);
    let changes: Adaptation[] = [];
    let refused: { text: string; error: UpstreamError } | undefined;
    for (let round = 0; ; round++) {
      const { api, ...request } = prepare(given, changes);
      const earlier = refused?.error;
      if (refused && refused.text === JSON.stringify(request.sent)) throw earlier;
      try {
        const answer = await upstream.send(api.path, request.sent, signal);
        learnt = changes.filter(({ lasts }) => lasts).reduce(withLesson, learnt);
        for (const { told } of changes) warn('request_adapted', `For ${model.name}, ${told}.`);
        const reply = { ...answer, pieces: api.reply(answer, source) };
        if (!upstream.preset.cutsPrompts) return reply;
        return { ...reply, pieces: unlessCut(reply, promptLength(given), model.name, warn) };
      } catch (thrown) {
        const error = upstreamError(thrown, source, callerWrote);
        if (!(error instanceof UpstreamError) || round === mostAdaptations) throw error;
        // A change that left the refusal as it was did not meet it, and the words may be a caller's.
        if (error.refusal.words === earlier?.refusal.words) throw error;
        const change = adapt({ ...request, error, earlier, callerWrote, mayChangeApi: !upstream.api });
        if (!change) throw error;
        // The cap's move is tried afresh, or a forged refusal could leave it in a field that is ignored.
        changes = [...changes.filter(({ lesson }) => change.lasts || !lesson?.capField), change];
        refused = { text: JSON.stringify(request.sent), error };
      }
    }
  }

  async function embed(body: Fields, signal: AbortSignal): Promise<Answer> {
    const send = (fields: Fields) =>
      upstream
        .send('/embeddings', { model: model.name, ...withExtras(fields, model.body ?? {}) }, signal)
        .catch((error) =>
          Promise.reject(upstreamError(error, source, (words) => words.test(`${body.input}`))),
        );
    const wantsBase64 = body.encoding_format === 'base64';
    const answer = await send(body).catch((error: ProxyError) => {
      const isFormat = error.code === 'upstream_rejected' && /encoding_format|base64/.test(error.message);
      return wantsBase64 && isFormat ? send(without(body, ['encoding_format'])) : Promise.reject(error);
    });
    const pieces = chatReply(answer, source);
    return { ...answer, pieces: wantsBase64 ? asBase64(pieces) : pieces };
  }

  return async ({ route, body }, signal) => ({
    ...(await (route === 'chat' ? converse(body as ChatBody, signal) : embed(body, signal))),
    model,
  });
}

/** A body without the fields at these paths, which are one or two names long. */
function withoutPaths(body: Fields, paths: readonly string[]): Fields {
  const rest = without(body, paths);
  for (const [name = '', inner] of paths.map((path) => path.split('.'))) {
    if (inner && isObject(rest[name])) rest[name] = without(rest[name], [inner]);
  }
  return rest;
}
