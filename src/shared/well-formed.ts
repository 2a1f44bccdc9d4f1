/** In JSON text: a whole surrogate pair, half of one, or any other escape. */
const escapes = /\\(?:ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}|(ud[89a-f][\da-f]{2})|.)/gi;

const withoutHalves = (json: string): string =>
  json.replace(escapes, (whole, half) => (half ? '\ufffd' : whole));

/**
 * The JSON of a model request, with U+FFFD for each lone surrogate, which strict servers refuse. They also parse
 * the JSON inside a call's arguments and a tool's result. In any other text, `\ud83d` is what somebody typed.
 */
export function wellFormedJson(request: object): string {
  const json = JSON.stringify(request);
  if (!/\\ud[89a-f]/i.test(json)) return json;
  return withoutHalves(
    JSON.stringify(request, function (key, value) {
      const holdsJson = key === 'arguments' || key === 'output' || this.role === 'tool';
      return holdsJson && typeof value === 'string' ? withoutHalves(value) : value;
    }),
  );
}
