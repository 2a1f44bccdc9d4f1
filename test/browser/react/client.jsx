import { StrictMode, version } from 'react';
import { createRoot, hydrateRoot } from 'react-dom/client';
import * as apps from './apps/index.js';

const root = document.getElementById('root');
const App = Reflect.get(apps, root.dataset.app);
const app = (
  <StrictMode>
    <App />
  </StrictMode>
);

window.reactVersion = version;
window.hydrate = () => void hydrateRoot(root, app);
if (!root.firstChild) createRoot(root).render(app);
