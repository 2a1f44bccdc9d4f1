// Small things that should outlast a page load in this tab. Where storage is denied they just do not.

export function recall(key: string): string | undefined {
  try {
    return sessionStorage.getItem(`agent-chat:${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

/** An empty value forgets the key, and so does one that storage refuses. Returns whether storage took it. */
export function remember(key: string, value: string): boolean {
  try {
    sessionStorage.removeItem(`agent-chat:${key}`);
    if (value) sessionStorage.setItem(`agent-chat:${key}`, value);
    return true;
  } catch {
    return false;
  }
}

/** Whether any key of these kinds is stored, such as `draft` for `draft:<scope>`. */
export function remembersAny(...kinds: string[]): boolean {
  try {
    return Object.keys(sessionStorage).some((key) =>
      kinds.some((kind) => key.startsWith(`agent-chat:${kind}:`)),
    );
  } catch {
    return false;
  }
}
