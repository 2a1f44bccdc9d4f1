import { connectA2a } from '/agent-chat/a2a.js';

const { tool } = await connectA2a({
  url: document.querySelector('[data-agent]').dataset.agent,
  headers: { authorization: 'Bearer visitor' },
});
document.querySelector('agent-chat').registerTool(tool);
document.body.dataset.connected = '';
