import * as Dialog from '@radix-ui/react-dialog';
import { createElement } from 'react';
import { createRoot } from 'react-dom/client';

const overlay = { position: 'fixed', inset: 0, background: '#0006' };
const content = { position: 'fixed', top: 80, left: 80, padding: 24, background: '#fff' };

window.openRadix = (modal) =>
  createRoot(document.body.appendChild(document.createElement('div'))).render(
    createElement(
      Dialog.Root,
      { defaultOpen: true, modal },
      createElement(
        Dialog.Portal,
        null,
        createElement(Dialog.Overlay, { style: overlay }),
        createElement(
          Dialog.Content,
          { style: content, 'aria-describedby': undefined },
          createElement(Dialog.Title, null, 'Edit order'),
          createElement('input', { id: 'note' }),
        ),
      ),
    ),
  );
