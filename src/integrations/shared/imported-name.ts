const acceptedByProviders = /^[A-Za-z_][\w-]{0,63}$/;

/** The engine and the panel give these names a meaning of their own. */
const builtIn = [
  'create_plan',
  'revise_plan',
  'ask_user',
  'read_more',
  'await_sub_agent',
  'cancel_sub_agent',
  'showChart',
];

/**
 * A name that every provider accepts. It depends on nothing but the tool's own, so a call that was stored
 * before a reload finds the same tool after it, whatever else is listed by then.
 */
export function importedName(own: string, prefix = ''): string {
  const name = prefix + own;
  if (acceptedByProviders.test(name) && !builtIn.includes(name)) return name;
  const readable = name.replace(/[^\w-]+/g, '_').replace(/^(?=[\d-])/, '_');
  return `${readable.slice(0, 56)}_${fingerprint(own)}`;
}

/** FNV-1a, since plain-HTTP pages have no `crypto.subtle`. */
function fingerprint(text: string): string {
  const bytes = new TextEncoder().encode(text);
  const hash = bytes.reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), 0x811c9dc5);
  return (hash >>> 0).toString(36);
}
