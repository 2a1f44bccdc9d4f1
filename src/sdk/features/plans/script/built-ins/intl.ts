import { dateFormat, formatter, type Options } from '../runtime/locale.js';
import { join, taint, toNumber, toText } from '../runtime/operators.js';
import { inspect } from '../runtime/pause.js';
import { cached, spend, state } from '../runtime/state.js';
import {
  BuiltInObject,
  inspecting,
  isPrimitive,
  itemsOf,
  type Method,
  objectOf,
  ScriptObject,
} from '../runtime/values.js';

// Formatting and collation, in the run's locale and time zone unless the script names others.

export function optionsOf(value: unknown): Options {
  if (!(value instanceof ScriptObject)) return {};
  const keys = Object.keys(value);
  spend(60 + keys.length * 40);
  const plain = (option: unknown) => (isPrimitive(option) ? option : toText(option));
  return Object.fromEntries(keys.map((key) => [key, plain(inspect(value[key]))]));
}

/** A script's `locale` argument, which is one name or a list of them. */
export const localeOf = (value: unknown): string => (value === undefined ? '' : toText(value));

export function formatNumber(value: number, locale: unknown, options: Options): string {
  spend(100);
  const text = formatter(Intl.NumberFormat, localeOf(locale), options).format(value);
  return Number.isNaN(value) ? taint(text) : text;
}

export function compareTexts(left: string, right: string, locale?: unknown, options?: unknown): number {
  spend(6 + ((left.length + right.length) >> 3));
  const collator =
    locale === undefined && options === undefined
      ? cached('collator', 0, () => new Intl.Collator(state.host.locale))
      : formatter(Intl.Collator, localeOf(locale), optionsOf(options));
  return collator.compare(left, right);
}

class Formatter extends BuiltInObject {
  readonly methods: ReadonlyMap<string, Method<never>>;

  constructor(
    readonly kind: string,
    methods: Record<string, (args: unknown[]) => unknown>,
  ) {
    super();
    spend(100);
    this.methods = new Map(
      Object.entries(methods).map(([name, run]) => [name, inspecting((_, args) => run(args))]),
    );
  }
}

function partsOf(parts: object[]): ScriptObject[] {
  spend(500 + parts.length * 50);
  return parts.map(objectOf);
}

/** What `new Intl.…(locale, options)` gives. */
export const intlTypes: Record<string, (args: unknown[]) => BuiltInObject> = {
  NumberFormat([locale, given]) {
    const options = optionsOf(given);
    const format = formatter(Intl.NumberFormat, localeOf(locale), options);
    return new Formatter('NumberFormat', {
      format: ([value]) => formatNumber(toNumber(value), locale, options),
      formatToParts: ([value]) => partsOf(format.formatToParts(toNumber(value))),
    });
  },
  DateTimeFormat([locale, options]) {
    const format = dateFormat(localeOf(locale), optionsOf(options));
    return new Formatter('DateTimeFormat', {
      format([time = state.host.now]) {
        spend(300);
        return format.format(toNumber(time));
      },
      formatToParts: ([time = state.host.now]) => partsOf(format.formatToParts(toNumber(time))),
    });
  },
  ListFormat([locale, options]) {
    const format = formatter(Intl.ListFormat, localeOf(locale), optionsOf(options));
    return new Formatter('ListFormat', {
      format([list]) {
        const items = itemsOf(list);
        // The native method copies the text so far for each item.
        spend(200 + (join(items, ', ').length * items.length) / 64);
        return format.format(items.map((item) => toText(item)));
      },
    });
  },
  Collator([locale, options]) {
    const collator = formatter(Intl.Collator, localeOf(locale), optionsOf(options));
    return new Formatter('Collator', {
      compare([first, second]) {
        const [left, right] = [toText(first), toText(second)];
        spend(10 + ((left.length + right.length) >> 3));
        return collator.compare(left, right);
      },
    });
  },
};
