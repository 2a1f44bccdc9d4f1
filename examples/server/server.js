// The backend of every example: sign-in, each user's tasks, and the proxy. It also serves the script-tag example.
import { createProxy } from 'agent-chat/proxy';
import { toNodeListener } from 'agent-chat/proxy/node';
import express from 'express';

const {
  OPENAI_BASE_URL = 'https://api.openai.com/v1',
  OPENAI_API_KEY,
  OPENAI_MODEL,
  PORT = 3000,
  VITE_ORIGIN = 'http://localhost:5173',
} = process.env;
const origin = `http://localhost:${PORT}`;

// Stand-ins for your own accounts and sessions.
const accounts = new Map([
  ['ada', { password: 'lamp', tasks: ['Water the plants'] }],
  ['bob', { password: 'vase', tasks: ['Pay the rent'] }],
]);
const sessions = new Map();
const sessionOf = (cookie) => /\bsession=([\w-]+)/.exec(cookie)?.[1];
const userOf = (cookie) => sessions.get(sessionOf(cookie));

const proxy = createProxy({
  upstream: { baseURL: OPENAI_BASE_URL, apiKey: OPENAI_API_KEY },
  models: { default: OPENAI_MODEL },
  allowedOrigins: [origin, VITE_ORIGIN],
  auth: (request) => ({ user: userOf(request.headers.get('cookie')) }),
});

express()
  .use('/api/agent', toNodeListener(proxy))
  .post('/api/sign-in', express.urlencoded(), ({ body: { name, password } = {} }, response) => {
    if (!password || accounts.get(name)?.password !== password)
      return response.status(401).send('Wrong name or password.');
    const session = crypto.randomUUID();
    sessions.set(session, name);
    response.cookie('session', session, { httpOnly: true, sameSite: 'lax' }).redirect(303, '/');
  })
  .post('/api/sign-out', ({ headers }, response) => {
    sessions.delete(sessionOf(headers.cookie));
    response.clearCookie('session').redirect(303, '/');
  })
  .all('/api/tasks', express.json(), ({ method, headers, body }, response) => {
    const tasks = accounts.get(userOf(headers.cookie))?.tasks;
    if (!tasks) return response.sendStatus(401);
    if (method === 'POST') {
      if (typeof body?.title !== 'string') return response.status(400).send('A task needs a title.');
      tasks.push(body.title);
    }
    response.set('cache-control', 'no-store').json(tasks);
  })
  .use('/agent-chat', express.static('node_modules/agent-chat/dist/browser'))
  .use(express.static('../script-tag'))
  .listen(PORT, 'localhost', (error) => {
    if (error) throw error;
    console.log(`${origin} (sign in as ada with lamp, or as bob with vase)`);
  });
