import { gaveUp, within } from '../../../sdk/base/waiting.js';
import type { Fault } from '../../../sdk/index.js';
import { redactor, secretsOf } from '../../upstream/redact.js';
import type { Trial } from './trial.js';

const listingMs = 3000;
const mostListed = 12;

export const contextAdvice =
  'Give the server a context of 32,768 tokens or more: OLLAMA_CONTEXT_LENGTH for Ollama, --ctx-size for llama-server, --max-model-len for vLLM.';

/** For faults whose cause, if they have one, leaves the remedy out. */
const adviceByCode: Record<string, string> = {
  upstream_quota_exceeded: 'Add credit to the account of `upstream.apiKey`.',
  upstream_rate_limited: 'Check again in a minute. If it stays, the plan of `upstream.apiKey` is too small.',
  upstream_timeout: 'If the model is loading or slow, check again with a higher `upstream.timeoutMs`.',
  context_length_exceeded: contextAdvice,
  body_too_large: 'Raise `maxBodyBytes`.',
};
/** A wrong address or name can look like any of these. */
const worthLookingUp = /^(upstream_(not_found|failed|rejected|interrupted)|invalid_response|empty_reply)$/;

/** Says why a request failed and what to change. Where the address or the name may be wrong, it asks the provider. */
export async function explain(trial: Trial, { code, message }: Fault): Promise<string> {
  const record = trial.records.at(-1);
  const cause = record?.code === code ? record.cause : undefined;
  const said = (cause ?? message).replace(/(?<![.!?])$/, '.');
  const hasAnswered = trial.records.slice(0, -1).some(({ status }) => status === 200);
  const blamesName = code === 'upstream_not_found' || /\bmodel\b(?! provider)/i.test(said);
  const hasRemedy = cause && code !== 'upstream_quota_exceeded';
  let advice = hasRemedy ? '' : (adviceByCode[code] ?? '');
  if (worthLookingUp.test(code) && !hasAnswered) advice = await lookUp(trial, code, blamesName);
  return trial.withOwnersOptions(`${said} ${advice}`);
}

async function lookUp(trial: Trial, code: string, blamesName: boolean): Promise<string> {
  const [, base, route] =
    /^(.*)\/(chat\/completions|responses|embeddings)$/.exec(trial.sent?.url ?? '') ?? [];
  if (!base) return '';
  // The key goes only to the host that has already been sent it.
  const bases = [...new Set([base, `${base}/v1`, new URL('/v1', base).href])];
  const [names, ...elsewhere] = await Promise.all(bases.map((url) => modelsAt(url, trial)));
  if (!names) {
    const better = bases.slice(1).find((_, index) => elsewhere[index]);
    if (better) return `Set \`upstream.baseURL\` to ${better}, which lists models.`;
    return code === 'upstream_not_found' ? '' : `${base} lists no models, so check \`upstream.baseURL\` too.`;
  }

  const { name } = trial.target.model;
  if (names.some((listed) => [name, `${name}:latest`, `models/${name}`].includes(listed))) {
    const lacksRoute = code === 'upstream_not_found' && route === 'responses';
    return lacksRoute
      ? 'The model is listed, so the server may lack that API. Set `upstream.api` to chat.'
      : '';
  }
  // Some servers take any name.
  if (!blamesName) return '';
  if (!names.length) return 'The provider lists no models. Download or load one.';
  const parts = name.toLowerCase().split(/[^a-z\d]+/);
  const likeness = (listed: string) => parts.filter((part) => listed.toLowerCase().includes(part)).length;
  const nearest = names.toSorted((a, b) => likeness(b) - likeness(a)).slice(0, mostListed);
  const rest = names.length > mostListed ? `, and ${names.length - mostListed} more` : '';
  return `The provider lists these for \`models\`: ${nearest.join(', ')}${rest}.`;
}

async function modelsAt(base: string, trial: Trial): Promise<string[] | undefined> {
  const { apiKey = '', headers } = trial.target.upstream;
  const request = new Request(`${base}/models`, { headers: trial.sent?.headers, redirect: 'manual' });
  const listing = trial.fetch(request).then((response) => (response.ok ? response.json() : undefined));
  const body = await within(listing, { timeoutMs: listingMs }).catch(() => gaveUp);
  const models: unknown = Array.isArray(body) ? body : Object(body).data;
  const { reply: redact } = redactor(secretsOf(apiKey, headers));
  return Array.isArray(models) ? models.map((model) => redact(String(model?.id)).slice(0, 100)) : undefined;
}
