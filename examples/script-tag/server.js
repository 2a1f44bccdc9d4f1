import { createProxy } from 'agent-chat/proxy';
import { toNodeListener } from 'agent-chat/proxy/node';
import express from 'express';

const {
  OPENAI_BASE_URL = 'https://api.openai.com/v1',
  OPENAI_API_KEY,
  OPENAI_MODEL,
  PORT = 3000,
} = process.env;
const origin = `http://localhost:${PORT}`;

const proxy = createProxy({
  upstream: { baseURL: OPENAI_BASE_URL, apiKey: OPENAI_API_KEY },
  models: { default: OPENAI_MODEL },
  allowedOrigins: [origin],
  auth: 'anonymous',
});

express()
  .use('/api/agent', toNodeListener(proxy))
  .use('/agent-chat', express.static('node_modules/agent-chat/dist/browser'))
  .use(express.static('public'))
  .listen(PORT, 'localhost', (error) => {
    if (error) throw error;
    console.log(origin);
  });
