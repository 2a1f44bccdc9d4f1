import type { Refusal, Source, Verdict } from './upstream-error.js';

const wrongKey =
  /invalid_api_key|\b(incorrect|invalid|missing|pass a valid) api[ _-]key\b|\bapi key (is )?(not valid|invalid|expired|not found)|missing (or invalid )?authorization header/i;
const noCredit =
  /insufficient[_ ](user_)?(quota|balance|credits?)|Arrearage|FreeTierOnly|free allocated quota|credit balance is too low|billing_(hard_limit|not_active)|exceeded_current_quota|(any|out of|all available) credits|(spend(ing)?|API usage) limit|^key limit exceeded/i;
const unknownModel =
  /model_(not_found|decommissioned|deprecated)|invalid_model|DeploymentNotFound|\b(invalid|unknown|unsupported|no such|not a valid) model\b(?! (out|param|resp))|\bmodel( \S+)? (does not exist|not exist|(was |is )?not found|is no longer|(has been|was|is) (deprecated|retired|decommissioned))|supported (API )?model names/i;
/** Gemini asks for a wait of some seconds even when the quota is the day's. */
export const dailyQuota = /"quotaId":"\w*PerDay/;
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

export const wrongAddress = ({ host }: Pick<Source, 'host'>, answer: string): Verdict => ({
  status: 424,
  code: 'upstream_not_found',
  message: notSetUp,
  cause: `${host} answered with ${answer}, and not as a model API. Check \`upstream.baseURL\`, which mostly ends in /v1.`,
});

/**
 * A refusal that only the site's owner can mend. The provider's words go in the cause, and never to the caller.
 * `says` tells whether they match a pattern, and are the provider's own. `whole` is the JSON of its error.
 */
export function setUpFault(
  { status, words }: Refusal,
  source: Source,
  says: (pattern: RegExp) => boolean,
  whole: string,
): Verdict | undefined {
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
