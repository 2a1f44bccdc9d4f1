import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

test("the manual's table has every error code of the proxy, and no other", () => {
  const source = readdirSync('src/proxy', { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => readFileSync(`src/proxy/${file}`, 'utf8'))
    .join('\n');
  const made = source.matchAll(
    /(?:new ProxyError\([^,]+,|overLimit\(|refus(?:al|ed)\(|status: [^,]+,\s+code:)\s*'(\w+)'/g,
  );
  const listed = readFileSync('docs/proxy.md', 'utf8').matchAll(/^\| \d{3}[^|]*\| `(\w+)`/gm);
  const codes = (matches) => new Set([...matches].map(([, code]) => code));
  // `abandoned` is only ever logged, since its caller has gone.
  expect(codes(listed).add('abandoned')).toEqual(codes(made));
});
