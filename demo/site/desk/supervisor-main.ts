import { desk, livePage } from './live-page.js';
import { supervisorPage } from './supervisor-page.js';

const view = supervisorPage(desk, (): Promise<void> => refresh());
const refresh = livePage(desk.staff.queue, desk.staff.reset, view);
