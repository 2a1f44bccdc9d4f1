// The client of the apps' REST backend.
async function request(method, path, body) {
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(`/api/${path}`, { method, headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  if (method !== 'GET') dispatchEvent(new Event('data-change'));
  return response.json();
}

export const create = (path, values) => request('POST', path, values);
export const update = (path, values) => request('PATCH', path, values);
export const remove = (path) => request('DELETE', path);

/** Loads `path` now, after each write and when the window regains focus, until the returned function is called. */
export function watch(path, onData) {
  let latest = 0;
  async function load() {
    const turn = ++latest;
    const data = await request('GET', path);
    if (turn === latest) onData(data);
  }
  const events = ['data-change', 'focus'];
  for (const type of events) addEventListener(type, load);
  load();
  return () => {
    latest++;
    for (const type of events) removeEventListener(type, load);
  };
}

export const money = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD' }).format;
