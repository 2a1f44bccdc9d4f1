/** A reason not to start, fit to print: it never holds a secret. 2 is for a wrong setting, 1 for the rest. */
export class CommandError extends Error {
  constructor(
    message: string,
    readonly exitCode: 1 | 2 = 2,
  ) {
    super(message);
  }
}
