import { pageTools } from '/agent-chat/page.js';

const chat = document.querySelector('agent-chat');
for (const tool of pageTools(JSON.parse(chat.dataset.options ?? '{}'))) chat.registerTool(tool);
