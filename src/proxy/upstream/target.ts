import { isObject } from '../../sdk/base/json.js';
import { without } from '../../shared/repair-request.js';
import type { Fields } from '../guards/request-fields.js';
import type { ProxyError } from '../proxy-error.js';
import type { Warn } from '../warnings.js';
import type { Model, RawReply, Upstream } from './call.js';
import type { FallbackOptions } from './options.js';
import { asBase64, chatReply, failIfTruncated, promptLength } from './read-reply.js';
import { type Adaptation, adapt, callerTextSearch, type Overrides } from './requests/adapt.js';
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

const withOverrides = (known: Overrides, { overrides = {} }: Adaptation): Overrides => ({
  ...known,
  ...overrides,
  dropped: [...new Set([...(known.dropped ?? []), ...(overrides.dropped ?? [])])],
});

/** Calls one model on one upstream. A refused request is adapted and sent again, and permanent changes are remembered. */
export function createTarget(model: FallbackOptions, upstream: Upstream, warn: Warn): Model['call'] {
  const { host, redact } = upstream;
  const source: Source = { model: model.name, host, redact, preset: upstream.preset };
  const ownersFields = { ...upstream.body, ...model.body };
  let remembered: Overrides = {};

  function prepare(given: ChatBody, changes: Adaptation[]) {
    const preset = { ...upstream.preset, ...changes.reduce(withOverrides, remembered) };
    const relaxed = changes.findLast((change) => change.body)?.body ?? given;
    const body = { ...relaxed, max_tokens: Math.min(given.max_tokens, preset.ceiling ?? Infinity) };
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

  async function chat(given: ChatBody, signal: AbortSignal): Promise<RawReply> {
    const callerWrote = callerTextSearch(given);
    let changes: Adaptation[] = [];
    let refused: { text: string; error: UpstreamError } | undefined;
    for (let round = 0; ; round++) {
      const { api, ...request } = prepare(given, changes);
      const earlier = refused?.error;
      if (refused && refused.text === JSON.stringify(request.sent)) throw earlier;
      try {
        const answer = await upstream.send(api.path, request.sent, signal);
        remembered = changes.filter(({ isPermanent }) => isPermanent).reduce(withOverrides, remembered);
        for (const { warning } of changes) warn('request_adapted', `For ${model.name}, ${warning}.`);
        const reply = { ...answer, pieces: api.reply(answer, source) };
        if (!upstream.preset.cutsPrompts) return reply;
        return { ...reply, pieces: failIfTruncated(reply, promptLength(given), model.name, warn) };
      } catch (thrown) {
        const error = upstreamError(thrown, source, callerWrote);
        if (!(error instanceof UpstreamError) || round === mostAdaptations) throw error;
        // The same refusal again: the change did not help, and the refusal may only be quoting the caller.
        if (error.refusal.words === earlier?.refusal.words) throw error;
        const change = adapt({ ...request, error, earlier, callerWrote, mayChangeApi: !upstream.api });
        if (!change) throw error;
        // A change of the cap's field is undone first, or a forged refusal could leave the cap in a field that is ignored.
        changes = [...changes.filter(({ overrides }) => change.isPermanent || !overrides?.capField), change];
        refused = { text: JSON.stringify(request.sent), error };
      }
    }
  }

  async function embed(body: Fields, signal: AbortSignal): Promise<RawReply> {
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
    ...(await (route === 'chat' ? chat(body as ChatBody, signal) : embed(body, signal))),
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
