/** How one family of models is spoken to. */
export interface Dialect {
  /** The text around tool calls, each of which is `{"name": …, "arguments": …}`. */
  open: string;
  between: string;
  close: string;
  /** The model gets worked examples, and a grammar that holds its arguments to what was said. */
  guided: boolean;
}

const tagEach: Dialect = {
  open: '<tool_call>\n',
  between: '\n</tool_call>\n<tool_call>\n',
  close: '\n</tool_call>',
  guided: false,
};
const oneList: Dialect = { open: '<tool_call>[', between: ', ', close: ']</tool_call>', guided: true };

/** Qwen tags each call and SmolLM2 writes one list. A model whose template knows no tools needs guiding. */
export function dialectFor(chatTemplate: string): Dialect {
  return /\btools\b|<tool_call>/.test(chatTemplate) ? tagEach : oneList;
}

/** JSON spaced as the grammar spaces it, so that a replayed call is the text that the model wrote. */
export function spacedJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(spacedJson).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const fields = Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)}: ${spacedJson(inner)}`);
  return `{${fields.join(', ')}}`;
}

export const writeCalls = (
  calls: { name: string; arguments: unknown }[],
  { open, between, close }: Dialect,
) => open + calls.map(spacedJson).join(between) + close;
