import type { Figure, Usage } from '../../sdk/index.js';
import type { Setup } from '../element/setup.js';
import type { Strings } from '../locales/english.js';

/** The line that names an answer's unverified figures, each once. */
export function wordUnverified(figures: readonly Figure[], strings: Strings): string {
  return strings.unverifiedFigures([...new Set(figures.map(({ text }) => text))]);
}

/** The line that gives a run's cost. */
export function wordCost(
  { amount, currency }: NonNullable<Usage['cost']>,
  { strings, locale }: Setup,
): string {
  const digits = amount > 0 && amount < 0.1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 2 };
  // `Intl` throws on anything but a three-letter code, and a site owner may count in credits.
  return strings.cost(
    /^[a-z]{3}$/i.test(currency)
      ? amount.toLocaleString(locale, { style: 'currency', currency, ...digits })
      : `${amount.toLocaleString(locale, digits)} ${currency}`,
  );
}
