// What a tab or a browser keeps of who was here. Where storage is absent or denied, it keeps nothing.

type Place = 'sessionStorage' | 'localStorage';

export const noteKey = (key: string): string => `agent-chat:${key}`;

export function readNote(place: Place, key: string): string | undefined {
  try {
    return globalThis[place].getItem(noteKey(key)) ?? undefined;
  } catch {
    return undefined;
  }
}

/** With no value, it removes the note. */
export function writeNote(place: Place, key: string, value?: string): void {
  try {
    if (value) globalThis[place].setItem(noteKey(key), value);
    else globalThis[place].removeItem(noteKey(key));
  } catch {}
}

export function noteKeys(place: Place): string[] {
  try {
    return Object.keys(globalThis[place]).flatMap((key) => key.split(/^agent-chat:/)[1] ?? []);
  } catch {
    return [];
  }
}
