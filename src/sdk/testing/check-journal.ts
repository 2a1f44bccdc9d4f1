import { canonicalJson, type Json } from '../base/json.js';
import { randomId } from '../base/random-id.js';
import type { Journal, SessionInfo } from '../journal/journal.js';

/**
 * Checks a store against the `Journal` contract, under any test runner. Rejects with the first rule that
 * it breaks. It works in scopes of its own and removes what it wrote. It cannot check durability.
 */
export async function checkJournal(journal: Journal): Promise<void> {
  const scope = JSON.stringify(['check', randomId(), '用户/"%']);
  // One name extends the other, to catch a store that matches by prefix.
  const otherScope = `${scope}2`;
  const info = (id: string, updatedAt = 1) => ({ id, title: `标题 ${updatedAt}`, createdAt: 1, updatedAt });
  const append = (session: SessionInfo, at: number, added: Json[] = [{}]): Promise<boolean> =>
    journal.append(scope, session, at, added);
  const read = (from = 0): Promise<Json[]> => journal.read(scope, 'a', from);
  const list = async (): Promise<SessionInfo[]> =>
    (await journal.list(scope)).sort((a, b) => a.id.localeCompare(b.id));
  const nested = () => [null, true, 0.1, { text: '你好 😀\u0000' }];
  const records: Json[] = Array.from({ length: 12 }, (_, n) => ({ n, nested: nested() }));

  try {
    same(await read(), [], 'an unknown session reads as empty');
    same(await append(info('a'), 1, records), false, 'an append past the end is refused');
    same(await list(), [], 'a refused append creates no session');

    const given = structuredClone(records);
    same(await append(info('a'), 0, given), true, 'an append at the end is accepted');
    Object.assign(given[0] as object, { n: -1 });
    Object.assign(((await read())[1] ?? {}) as object, { n: -1 });
    same(await read(), records, 'records read back whole, in order, and as copies');
    same(await read(10), records.slice(10), 'a read starts at its position');
    same(await read(12), [], 'a read at the end is empty');

    same(await append(info('a', 2), 11), false, 'an append before the end is refused');
    same([await read(), await list()], [records, [info('a')]], 'a refused append changes nothing');

    const racers = [0, 1, 2, 3, 4, 5];
    const won = await Promise.all(racers.map((n) => append(info('a', 3), 12, [{ n }, { n }])));
    same(won.filter(Boolean).length, 1, 'exactly one of several racing appends wins');
    const winner = { n: won.indexOf(true) };
    same(await read(12), [winner, winner], "only the winner's records are kept");

    same(await append(info('a2'), 0), true, 'sessions are separate');
    same(await journal.append(otherScope, info('a'), 0, [{}]), true, 'scopes are separate');
    const latest = [info('a', 3), info('a2')];
    same(await list(), latest, "a list holds the latest info of the scope's own sessions");

    await journal.delete(scope, 'a');
    await journal.delete(scope, 'unknown');
    same([await read(), await list()], [[], [info('a2')]], 'a deleted session is gone');
    same(await append(info('a'), 14), false, 'a late append does not revive a deleted session');
    const others = [await journal.read(scope, 'a2', 0), await journal.read(otherScope, 'a', 0)];
    same(others, [[{}], [{}]], 'deleting leaves other sessions and scopes alone');
  } finally {
    await Promise.allSettled([
      journal.delete(scope, 'a'),
      journal.delete(scope, 'a2'),
      journal.delete(otherScope, 'a'),
    ]);
  }
}

function same(actual: unknown, expected: unknown, rule: string): void {
  const [got, wanted] = [actual, expected].map((value) => canonicalJson(value as Json));
  if (got !== wanted) throw new Error(`The journal breaks a rule: ${rule}. Expected ${wanted}, got ${got}.`);
}
