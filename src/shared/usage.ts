/** The tokens of one reply, as its provider reported them. */
export interface TokenUsage {
  input: number;
  /** Includes reasoning. */
  output: number;
  /** The parts of `input` that were read from the prompt cache, and written to it. */
  cachedInput: number;
  cacheWrite: number;
}

/** Reads the usage in a Chat Completions chunk or reply, in any provider's spelling. Zeros count as no report. */
export function usageIn(chunk: unknown): TokenUsage | undefined {
  const { usage, x_groq: groq, choices } = Object(chunk);
  const given = usage ?? groq?.usage ?? choices?.[0]?.usage;
  if (!given) return undefined;
  const counts = [given, given.prompt_tokens_details, given.input_tokens_details].flatMap((part) =>
    Object.entries<number>(part ?? {}),
  );
  const count = (names: RegExp): number =>
    Math.max(
      0,
      ...counts.map(([name, value]) => (names.test(name) && Number.isSafeInteger(value) ? value : 0)),
    );

  const cachedInput = count(/^(num_)?cached_|cache_(hit|read)_/);
  const cacheWrite = count(/cache_(write|creation)_/);
  let input = count(/^(prompt|input)_tokens$/);
  // Some gateways count as Anthropic does, with the cache's tokens beside the input and not within it.
  if (cachedInput + cacheWrite > input) input += cachedInput + cacheWrite;
  // Some providers count reasoning in the total only.
  const output = Math.max(count(/^(completion|output)_tokens$/), count(/^total_tokens$/) - input);
  return input + output ? { input, output, cachedInput, cacheWrite } : undefined;
}

/** The price of a million tokens. */
export interface Price {
  input: number;
  output: number;
  /** Input that was read from the provider's prompt cache. Default: `input`. */
  cachedInput?: number | undefined;
  /** Input that was written to it. Default: `input`. */
  cacheWrite?: number | undefined;
}

/** What a reply cost, in the currency of `price`. */
export function costOf({ input, output, cachedInput, cacheWrite }: TokenUsage, price: Price): number {
  const perMillion =
    Math.max(0, input - cachedInput - cacheWrite) * price.input +
    cachedInput * (price.cachedInput ?? price.input) +
    cacheWrite * (price.cacheWrite ?? price.input) +
    output * price.output;
  return perMillion / 1e6;
}
