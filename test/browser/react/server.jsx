import { renderToString } from 'react-dom/server';
import * as apps from './apps/index.js';

export function render(name) {
  const App = Reflect.get(apps, name);
  return renderToString(<App />);
}
