import { createDeskClient } from './desk-client.js';
import { livePage } from './live-page.js';
import { supervisorPage } from './supervisor-page.js';

const desk = createDeskClient();
const refresh = livePage(
  desk,
  desk.queue,
  supervisorPage(desk, (): Promise<void> => refresh()),
);
