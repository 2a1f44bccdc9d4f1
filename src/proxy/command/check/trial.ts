import { createProxy } from '../../create-proxy.js';
import type { Allowance, ProxyOptions } from '../../options.js';
import type { RequestRecord } from '../../request-record.js';
import { inFull } from '../../upstream/models.js';
import type { ModelOptions, UpstreamOptions } from '../../upstream/options.js';
import type { ProxyWarning } from '../../warnings.js';

const silenceMs = 10_000;

/** One model of the settings, by itself: a fallback would hide the fault of the model before it. */
export interface Target {
  title: string;
  isChat: boolean;
  model: ModelOptions;
  upstream: UpstreamOptions;
  /** The paths of the options that name the model and its upstream. */
  option: string;
  upstreamOption: string;
}

export function targetsOf(proxy: ProxyOptions): Target[] {
  const usual = { upstream: proxy.upstream, upstreamOption: 'upstream' };
  const read = (given: string | ModelOptions, option: string, role: string, parent = usual): Target[] => {
    const { fallback, upstream, ...model }: ModelOptions = inFull(given);
    const own = upstream ? { upstream, upstreamOption: `${option}.upstream` } : parent;
    const target = { title: `${model.name} (${role})`, isChat: option.startsWith('models.'), model, option };
    const second = fallback && { ...inFull(fallback), maxOutputTokens: model.maxOutputTokens };
    const rest = second ? read(second, `${option}.fallback`, `fallback of ${role}`, own) : [];
    return [{ ...target, ...own }, ...rest];
  };
  return [
    ...Object.entries(proxy.models).flatMap(([alias, model]) => read(model, `models.${alias}`, alias)),
    ...Object.entries(proxy.embeddingModels ?? {}).flatMap(([alias, model]) =>
      read(model, `embeddingModels.${alias}`, `${alias} embeddings`),
    ),
  ];
}

/** The real proxy, in this process, in front of one model. It has no sign-in, and counts in memory. */
export class Trial {
  readonly records: RequestRecord[] = [];
  readonly warnings: ProxyWarning[] = [];
  /** The last request to the provider. */
  sent?: Pick<Request, 'url' | 'headers'>;
  /** The longest silence of the provider. */
  readonly timeoutMs: number;
  readonly #proxy: ReturnType<typeof createProxy>;

  constructor(
    options: ProxyOptions,
    readonly target: Target,
  ) {
    const { model, upstream, isChat } = target;
    this.timeoutMs = upstream.timeoutMs ?? silenceMs;
    const budgetOf = (scope: 'user' | 'total') => ({
      tokensPerDay: (options.limits?.[scope] as Allowance | undefined)?.tokensPerDay,
    });
    this.#proxy = createProxy({
      ...options,
      upstream: {
        ...upstream,
        timeoutMs: this.timeoutMs,
        fetch: (request) => {
          this.sent = { url: request.url, headers: request.headers };
          return this.fetch(request);
        },
      },
      models: { default: model },
      embeddingModels: isChat ? undefined : { default: model },
      auth: 'anonymous',
      limits: { user: budgetOf('user'), total: budgetOf('total') },
      onRequestEnd: (record) => this.records.push(record),
      onWarning: (warning) => this.warnings.push(warning),
    });
  }

  /** Sends straight to the provider, through the same client as the command. */
  fetch(request: Request): Promise<Response> {
    return (this.target.upstream.fetch ?? fetch)(request);
  }

  post(route: string, body: object, signal: AbortSignal): Promise<Response> {
    const init = { method: 'POST', body: JSON.stringify({ ...body, model: 'default' }), signal };
    return this.#proxy(new Request(`http://localhost/${route}`, init), { address: '127.0.0.1' });
  }

  /** Rewrites a cause from the trial proxy, which has one model, to name the options as the site owner set them. */
  withOwnersOptions(cause: string): string {
    const { option, upstreamOption } = this.target;
    return cause
      .replace(/`(models|embeddingModels)(\.default)?\b/g, () => `\`${option}`)
      .replace(/`upstream\b/g, () => `\`${upstreamOption}`);
  }
}

/** One line of the report. `text` may name options in backticks, as a cause does. */
export interface Finding {
  outcome: 'ok' | 'note' | 'FAIL';
  text: string;
}

export const ok = (text: string): Finding => ({ outcome: 'ok', text });
/** Worth knowing, but no reason not to start. */
export const note = (text: string): Finding => ({ outcome: 'note', text });
export const failed = (text: string): Finding => ({ outcome: 'FAIL', text });
