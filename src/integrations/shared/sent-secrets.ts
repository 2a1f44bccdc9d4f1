const holdsSecret = /auth|token|key|secret|cookie|password/i;
const maxKept = 20;

/** A server may quote the credentials that it was sent. They must reach neither the journal nor the model. */
export class SentSecrets {
  #secrets: string[] = [];

  /** Keeps the value of each header whose name suggests a secret. */
  note(headers: Headers): void {
    const secrets = [...headers]
      .filter(([name]) => holdsSecret.test(name))
      .map(([, value]) => value.replace(/^\w+ /, ''))
      .filter(({ length }) => length >= 8);
    this.#secrets = [...new Set([...secrets, ...this.#secrets])].slice(0, maxKept);
  }

  /** A copy of a text or other JSON value, with none of them in it. */
  readonly hide = <Value>(value: Value): Value => {
    if (!this.#secrets.length) return value;
    const hideIn = (text: string): string =>
      this.#secrets.reduce((rest, secret) => rest.replaceAll(secret, '[hidden]'), text);
    return JSON.parse(JSON.stringify(value), (_key, inner) =>
      typeof inner === 'string' ? hideIn(inner) : inner,
    );
  };
}
