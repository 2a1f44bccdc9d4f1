import { APIError } from 'openai';
import { isObject } from '../../sdk/base/json.js';
import { flagged, overMinuteLimit, perMinute, statedWaitMs } from '../../shared/refusals.js';
import type { Fields } from '../guards/request-fields.js';
import { ProxyError } from '../proxy-error.js';
import type { Preset } from './presets.js';
import type { Redactor } from './redact.js';

/** The model and the provider that a request went to. */
export interface Source {
  model: string;
  host: string;
  preset: Preset;
  redact: Redactor;
}

/** What a provider said as it refused or failed, free of the key. */
interface Refusal {
  status: number;
  words: string;
  /** Its `code` and `type`, which unlike its words never quote the request. */
  names: string;
  param?: string;
}

/** How a refusal is reported: the `cause` to the site owner, and the rest to the caller. */
export interface ErrorDetails {
  status: number;
  code: string;
  message: string;
  cause?: string;
  upstreamCode?: string;
  headers?: Record<string, string>;
}

/** Whether the caller's own text matches. Providers quote what they refuse, so such words prove nothing. */
export type CallerWrote = (words: RegExp) => boolean;

/** A provider's refusal, which keeps what was said so that the request can be adapted. */
export class UpstreamError extends ProxyError {
  readonly #waitMs: number;

  constructor(
    readonly refusal: Refusal,
    { status, code, message, ...details }: ErrorDetails,
  ) {
    super(status, code, message, { param: refusal.param, ...details });
    this.#waitMs = Number(details.headers?.['retry-after-ms']);
  }

  /** The wait is in the body too, since an error within a stream has no headers. */
  override toJSON() {
    return { error: { ...super.toJSON().error, ...(this.#waitMs > 0 && { retry_after_ms: this.#waitMs }) } };
  }
}

const tooLong = [
  /context_length_exceeded|exceed_context_size|model_context_window_exceeded/,
  /maximum (context|prompt|model) (length|size|window)/i,
  /(exceed\w*|longer than) (the )?(\S+ ){0,3}context[ _](length|size|window|limit)/i,
  /context (length|size|window) (has been |is |was )?exceeded/i,
  /(prompt|input) is too long|reduce the length of the messages/i,
  /input token count.{0,40} exceeds|range of input length|exceeded model token limit|`inputs` tokens \+/i,
];

/** OpenRouter says this with a 404 and llama.cpp with a 500, though neither is missing or down. */
const takesNoImages = /support image input|image input is not supported/i;

/** Within a stream there is no HTTP status, and often only a name. */
const statusByName: [RegExp, number][] = [
  [/invalid_api_key|authentication|permission|unauthenticated/i, 401],
  [/rate_limit|too_many_requests|resource_exhausted|throttl|insufficient_quota/i, 429],
  [/overloaded|unavailable/i, 503],
  [
    /invalid_?(request|argument|prompt|parameter|image)|bad_?request|tool_use_failed|content_filter|data_inspection/i,
    400,
  ],
];

export const interrupted = () =>
  new ProxyError(502, 'upstream_interrupted', "The model provider's reply was cut short.");

/** The error in a body, which providers send under `error`, in an array, as a string or bare. */
export function faultIn(body: unknown): Fields {
  const first = Array.isArray(body) ? body[0] : body;
  const found = first?.error ?? first;
  return isObject(found) ? found : { message: found };
}

/** Says why a call failed, with a status that tells the browser whether to try again. */
export function upstreamError(error: unknown, source: Source, callerWrote?: CallerWrote): ProxyError {
  if (error instanceof ProxyError) return error;
  if (error instanceof APIError && error.status !== undefined)
    return classify(error.status, Object(error.error), source, error.headers, callerWrote);
  return new ProxyError(502, 'upstream_unreachable', 'The proxy could not reach the model provider.', {
    cause: `No connection to ${source.host} (${systemCode(error)}). Check \`upstream.baseURL\`, and that the server is up.`,
  });
}

/** Such as ECONNREFUSED. The error's words are left out: an owner's `fetch` may put anything in them. */
function systemCode(error: unknown, depth = 0): string {
  const { code, cause } = Object(error);
  if (/^[A-Z][A-Z\d_]+$/.test(code)) return code;
  return cause && depth < 4 ? systemCode(cause, depth + 1) : 'no reply';
}

/** The same for an error that came within a 200 reply. */
export function errorInReply(body: unknown, source: Source): ProxyError {
  const fault = faultIn(body);
  const stated = [fault.status_code, fault.status, fault.code]
    .map(Number)
    .find((code) => code >= 400 && code < 600);
  const names = JSON.stringify([fault.code, fault.type, fault.status]);
  return classify(stated ?? statusByName.find(([name]) => name.test(names))?.[1] ?? 502, fault, source);
}

/** FastAPI lists its complaints, each with the input at fault. That is left out: it may be a whole message. */
function wordsOf(value: unknown): string {
  if (typeof value === 'string') return value;
  if (Array.isArray(value)) return value.map(wordsOf).filter(Boolean).join('; ');
  if (!isObject(value)) return '';
  if (typeof value.msg === 'string')
    return [[value.loc].flat().join('.'), value.msg].filter(Boolean).join(': ');
  // OpenRouter keeps the words of the provider behind it in `metadata.raw`.
  return wordsOf([value.message ?? value.detail, Object(value.metadata).raw]);
}

function classify(
  status: number,
  fault: Fields,
  source: Source,
  headers?: Headers,
  callerWrote: CallerWrote = () => false,
): ProxyError {
  const quote = (value: unknown) =>
    typeof value === 'string' && value ? source.redact.quote(value) : undefined;
  const upstreamCode = quote(fault.code);
  const words = quote(wordsOf(fault)) ?? `HTTP ${status}`;
  const names = [upstreamCode, quote(fault.type)].join(' ');
  const refusal = { status, words, names, param: quote(fault.param) };
  const says = (pattern: RegExp) => {
    const [phrase] = pattern.exec(words) ?? [];
    return pattern.test(names) || (!!phrase && !callerWrote(new RegExp(phrase.replace(/\W/g, '\\W?'), 'i')));
  };
  const errorWith = (details: ErrorDetails) => new UpstreamError(refusal, { upstreamCode, ...details });
  const refused = (code: string, more?: Partial<ErrorDetails>) =>
    errorWith({ status: 400, code, message: `The model provider refused the request: ${words}`, ...more });
  // Google's waits and quotas are in `details`, outside its words.
  const whole = JSON.stringify(fault).slice(0, 10_000);

  if (status < 400) return errorWith(wrongAddress(source, `a redirect (HTTP ${status})`));
  // Its words quote what the model wrote, which may look like any other fault.
  if (fault.code === 'tool_use_failed' || says(takesNoImages)) return refused('upstream_rejected');
  if (status === 403 || status === 451 ? flagged.test(whole) : status < 429 && says(flagged))
    return refused('upstream_rejected', { upstreamCode: 'content_filter' });

  const busy = {
    status: 429,
    code: 'upstream_rate_limited',
    message: `The model provider is busy: ${words}`,
  };
  const mayBeLimit = status === 413 || status === 429;
  const over = mayBeLimit && overMinuteLimit(words);
  if (over) {
    const cause = `The plan allows ${source.model} ${over.limit} tokens a minute, and one request needs ${over.requested}. Raise the plan, or send less.`;
    return errorWith({ ...busy, cause, headers: { 'x-should-retry': 'false' } });
  }
  const waits = retryHeaders(headers, whole);
  const liftsSoon = statedWaitMs(whole) > 0 && !dailyQuota.test(whole);
  const isThrottled = mayBeLimit
    ? perMinute.test(whole) || liftsSoon || (status === 429 && source.preset.throttlesAsQuota)
    : status < 429 && /quota|throttl|rate.?limit/i.test(`${names} ${words}`) && says(perMinute);
  if (isThrottled && !/free allocated quota/i.test(words)) return errorWith({ ...busy, headers: waits });

  const setUp = setUpFault(refusal, source, says, whole);
  if (setUp) return errorWith(setUp);
  if (status === 429 || (status === 413 && /rate_limit/.test(names)))
    return errorWith({ ...busy, headers: waits });
  if (status === 413 || tooLong.some((pattern) => pattern.test(`${names} ${words}`)))
    return refused('context_length_exceeded');
  if (status !== 408 && status < 500) return refused('upstream_rejected');
  const message = `The model provider failed: ${words}`;
  return errorWith({ status: status === 503 ? 503 : 502, code: 'upstream_failed', message, headers: waits });
}

/** The provider's own headers, or else the wait that its body asks for. */
function retryHeaders(headers: Headers | undefined, body: string): Record<string, string> {
  const kept: Record<string, string> = {};
  for (const name of ['retry-after', 'retry-after-ms']) {
    const value = headers?.get(name);
    if (value && /^([\d.]+|\w{3}, [\w :]{20} GMT)$/.test(value)) kept[name] = value;
  }
  const waitMs = Object.keys(kept).length ? 0 : statedWaitMs(body);
  return waitMs ? { 'retry-after': `${Math.ceil(waitMs / 1000)}`, 'retry-after-ms': `${waitMs}` } : kept;
}

const wrongKey =
  /invalid_api_key|\b(incorrect|invalid|missing|pass a valid) api[ _-]key\b|\bapi key (is )?(not valid|invalid|expired|not found)|missing (or invalid )?authorization header/i;
const noCredit =
  /insufficient[_ ](user_)?(quota|balance|credits?)|Arrearage|FreeTierOnly|free allocated quota|credit balance is too low|billing_(hard_limit|not_active)|exceeded_current_quota|(any|out of|all available) credits|(spend(ing)?|API usage) limit|^key limit exceeded/i;
const unknownModel =
  /model_(not_found|decommissioned|deprecated)|invalid_model|DeploymentNotFound|\b(invalid|unknown|unsupported|no such|not a valid) model\b(?! (out|param|resp))|\bmodel( \S+)? (does not exist|not exist|(was |is )?not found|is no longer|(has been|was|is) (deprecated|retired|decommissioned))|supported (API )?model names/i;
/** Gemini asks for a wait of some seconds even when the quota is the day's. */
const dailyQuota = /"quotaId":"\w*PerDay/;
const wrongRegion = /unsupported_country|(location|region|territory) (is )?not supported/i;

/** Chat Completions refuses this model, or its tools. */
export const needsResponses = /(use|only supported in) (the )?(\/?v1\/responses|responses api)/i;

const useResponses = 'Set `upstream.api` to responses, on a server that has that API.';

/** Each way in which a server takes no tools, with its remedy. */
const noTools: [RegExp, string][] = [
  [
    /--enable-auto-tool-choice|--tool-call-parser/,
    'Start vLLM with --enable-auto-tool-choice, and with the --tool-call-parser for this model.',
  ],
  [/--jinja/, 'Start llama-server with --jinja.'],
  [needsResponses, useResponses],
  // The proxy asks for this only when Chat Completions takes tools in no other way.
  [/'reasoning_effort' does not support 'none'/, useResponses],
  [
    /(not|n't) support (tools|(function|tool)[ _]call(s|ing))\b(?! (with|in) )|support tool use|\b(tool|function)[ _](calling|use)`? is not (supported|enabled)/i,
    'Name a model that can call tools in `models`.',
  ],
];

const notSetUp =
  "The site's connection to its model is not set up rightly. Its owner can see why in the proxy's log.";

export const wrongAddress = ({ host }: Pick<Source, 'host'>, answer: string): ErrorDetails => ({
  status: 424,
  code: 'upstream_not_found',
  message: notSetUp,
  cause: `${host} answered with ${answer}, and not as a model API. Check \`upstream.baseURL\`, which mostly ends in /v1.`,
});

/**
 * A refusal that only the site owner can fix. The provider's words go in the cause, and never to the caller.
 * `says` tests for a pattern that the provider wrote and did not merely quote. `whole` is the JSON of its error.
 */
function setUpFault(
  { status, words }: Refusal,
  source: Source,
  says: (pattern: RegExp) => boolean,
  whole: string,
): ErrorDetails | undefined {
  const { host, model } = source;
  const because = (cause: string) => `${cause} It said: ${words}`;
  const misconfigured = (cause: string) => ({
    status: 424,
    code: 'upstream_misconfigured',
    message: notSetUp,
    cause: because(cause),
  });

  const [, remedy] = noTools.find(([pattern]) => says(pattern)) ?? [];
  if (remedy) return misconfigured(`${host} takes no tools for ${model}. ${remedy}`);
  if (status >= 500) return undefined;
  if (says(wrongRegion)) return misconfigured(`${host} does not serve the region that the proxy is in.`);

  const isDaily = status === 429 && dailyQuota.test(whole);
  if (status === 402 || isDaily || says(noCredit)) {
    return {
      status: 402,
      code: 'upstream_quota_exceeded',
      message: "The site's account with the model provider is out of credit.",
      cause: because(
        `The account at ${host} has ${isDaily ? "used up the day's quota" : 'too little credit'}.`,
      ),
    };
  }
  const isMissing = status === 404 || status === 405 || status === 410;
  if (says(unknownModel) || (isMissing && /\b(models?|deployment|endpoints)\b/i.test(words))) {
    const cause = `${host} has no model called ${model} for this key: it may be misspelt or retired. Change it in \`models\`.`;
    return { status: 424, code: 'upstream_not_found', message: notSetUp, cause: because(cause) };
  }
  if (isMissing) return wrongAddress(source, `HTTP ${status}`);
  // Gemini and xAI report a wrong key as a 400.
  if (status !== 401 && status !== 403 && !says(wrongKey)) return undefined;
  return {
    status: 502,
    code: 'upstream_auth_failed',
    message: notSetUp,
    cause: because(
      `${host} refused the key (HTTP ${status}). Check \`upstream.apiKey\`, and its access to ${model}.`,
    ),
    headers: { 'x-should-retry': 'false' },
  };
}
