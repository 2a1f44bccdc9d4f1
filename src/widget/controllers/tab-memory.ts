// Small things that should outlast a page load in this tab. Where storage is denied they just do not.

export function recall(key: string): string | undefined {
  try {
    return sessionStorage.getItem(`agent-chat:${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

/** An empty value forgets the key. */
export function remember(key: string, value: string) {
  try {
    if (value) sessionStorage.setItem(`agent-chat:${key}`, value);
    else sessionStorage.removeItem(`agent-chat:${key}`);
  } catch {
    // The element still holds the value.
  }
}
