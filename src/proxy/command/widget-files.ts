import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { gzipSync } from 'node:zlib';

const folder = new URL('../../browser/', import.meta.url);

/** A listener for each of the widget's files, by its URL path. They are read once, so no request names a file. */
export function widgetFiles(mount: string): [string, RequestListener][] {
  return readdirSync(folder)
    .filter((name) => name.endsWith('.js'))
    .map((name) => [`${mount.replace(/\/$/, '')}/${name}`, serving(name)]);
}

function serving(name: string): RequestListener {
  const plain = readFileSync(new URL(name, folder));
  const zipped = gzipSync(plain, { level: 9 });
  const tag = `"${createHash('sha256').update(plain).digest('base64url').slice(0, 22)}"`;
  const headers = {
    'content-type': 'text/javascript; charset=utf-8',
    // A chunk has its content's hash in its name. An entry, such as agent-chat.js or mcp.js, has none.
    'cache-control': /-[\w-]{8}\.js$/.test(name) ? 'public, max-age=31536000, immutable' : 'no-cache',
    etag: `W/${tag}`,
    vary: 'Accept-Encoding',
    // A module script on another origin is fetched with CORS, and these files are no secret.
    'access-control-allow-origin': '*',
    'cross-origin-resource-policy': 'cross-origin',
    'x-content-type-options': 'nosniff',
  };
  return (request, response) => {
    if (request.headers['if-none-match']?.includes(tag)) return void response.writeHead(304, headers).end();
    const takesGzip = /\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))/.test(
      String(request.headers['accept-encoding']),
    );
    const body = takesGzip ? zipped : plain;
    const encoding = takesGzip && { 'content-encoding': 'gzip' };
    response.writeHead(200, { ...headers, ...encoding, 'content-length': body.length }).end(body);
  };
}
