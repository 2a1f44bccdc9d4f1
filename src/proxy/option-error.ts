import * as z from 'zod/mini';

/** A setting that cannot work. The message never repeats a value that might be a secret. */
export class OptionError extends TypeError {
  constructor(
    readonly option: string,
    readonly problem: string,
  ) {
    super(`createProxy: \`${option}\` ${problem}`);
  }
}

/** A schema for one setting, with what to say of any other value. */
export const must = <Value>(problem: string, holds: (value: Value) => unknown) =>
  z.custom<Value>((value) => holds(value as Value), `must ${problem}`);

export const text = must('be some text.', (value) => typeof value === 'string' && value.trim());
export const callback = must('be a function.', (value) => typeof value === 'function');
export const amount = must<number>(
  `be a whole number from 1 to ${2 ** 31 - 1}.`,
  (value) => Number.isInteger(value) && value > 0 && value < 2 ** 31,
);

/** For a setting that the code which uses it checks. */
export const checkedElsewhere = z.optional(z.unknown());

/** A group of settings. A misspelt one is refused, since a limit that is ignored is no limit. */
export function group<Shape extends z.core.$ZodLooseShape>(shape: Shape) {
  const known = Object.keys(shape).join(', ');
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `has no setting "${issue.keys[0]}". It takes: ${known}.`
        : `must be an object. It takes: ${known}.`,
  });
}

/** Throws an `OptionError` for the first fault of `value`, which is the setting called `name`. */
export function check(name: string, schema: z.ZodMiniType, value: unknown): void {
  const issue = schema.safeParse(value).error?.issues[0];
  if (issue)
    throw new OptionError(
      [name, ...issue.path].filter((key) => key !== '').join('.') || 'options',
      issue.message,
    );
}

export function webUrl(value: unknown): URL | undefined {
  const url = typeof value === 'string' && URL.canParse(value) ? new URL(value) : undefined;
  return url?.protocol === 'http:' || url?.protocol === 'https:' ? url : undefined;
}
