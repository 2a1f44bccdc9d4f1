import { isObject } from '../../sdk/base/json.js';
import { check, OptionError } from '../option-error.js';
import type { Warn } from '../warnings.js';
import { createUpstream, type Model, type Upstream } from './call.js';
import { chatModel, checkBody, checkUpstream, plainModel } from './check-upstream.js';
import { withFallback } from './fallback.js';
import type { FallbackOptions, ModelOptions, UpstreamOptions } from './options.js';
import { createTarget } from './target.js';

const inFull = <Given>(given: string | Given) => (typeof given === 'string' ? { name: given } : given);

/** Checks the setting called `option`, and makes a model for each of its aliases. */
export function createModels(
  option: 'models' | 'embeddingModels',
  aliases: Record<string, string | ModelOptions>,
  upstream: UpstreamOptions,
  warn: Warn,
): Map<string, Model> {
  const usual = open('upstream', upstream);
  const entries = Object.entries<string | ModelOptions>(isObject(aliases) ? aliases : {});
  if (!entries.length || entries.some(([, given]) => !given)) {
    throw new OptionError(
      option,
      "must give the provider's model name for at least one alias, such as default.",
    );
  }
  return new Map(
    entries.map(([alias, given]) => {
      const name = `${option}.${alias}`;
      const model: ModelOptions = inFull(given);
      check(name, option === 'models' ? chatModel : plainModel, model);
      const own = upstreamOf(name, model, usual);
      let call = createTarget(model, own, warn);
      if (model.fallback !== undefined) {
        const fallback = inFull(model.fallback);
        check(`${name}.fallback`, plainModel, fallback);
        const second = createTarget(fallback, upstreamOf(`${name}.fallback`, fallback, own), warn);
        call = withFallback(call, second, ({ cause, message }) =>
          warn('fallback_used', `${model.name} failed, so its fallback answered: ${cause ?? message}`),
        );
      }
      return [alias, { maxOutputTokens: model.maxOutputTokens, call }];
    }),
  );
}

function open(option: string, options: UpstreamOptions): Upstream {
  checkUpstream(option, options);
  return createUpstream(options);
}

function upstreamOf(option: string, model: FallbackOptions, usual: Upstream): Upstream {
  const upstream = model.upstream === undefined ? usual : open(`${option}.upstream`, model.upstream);
  checkBody(`${option}.body`, model.body, upstream.api);
  return upstream;
}
