import { shopTools } from './shop-tools.js';

for (const chat of document.querySelectorAll('agent-chat')) {
  for (const tool of shopTools) chat.registerTool(tool);
}
