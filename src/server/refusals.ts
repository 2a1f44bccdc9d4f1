import { ProxyError } from '../proxy/proxy-error.js';
import type { Limits } from './options.js';

export const recordTooLarge = ({ recordBytes }: Limits) =>
  new ProxyError(413, 'record_too_large', `A record may have at most ${recordBytes} bytes.`);

export const sessionFull = ({ sessionBytes }: Limits) =>
  new ProxyError(413, 'session_full', `A session may hold at most ${sessionBytes} bytes. Start a new one.`);

export const userStorageFull = (limit: string) =>
  new ProxyError(413, 'user_storage_full', `A user may keep at most ${limit}. Delete a session first.`);

export const tooManyTails = ({ tailsPerUser }: Limits) =>
  new ProxyError(429, 'too_many_tails', `A user may have at most ${tailsPerUser} tails open.`, {
    headers: { 'retry-after': '15' },
  });

export const tooManyTransfers = () =>
  new ProxyError(429, 'too_many_transfers', 'This user has too much data on its way at once.', {
    headers: { 'retry-after': '2' },
  });

export const noUser = () =>
  new ProxyError(403, 'no_user', 'Only a signed-in user has sessions on the server.');

export const notStaff = () => new ProxyError(403, 'not_staff', 'Only staff may read these conversations.');

export const storeUnavailable = (cause: string) =>
  new ProxyError(503, 'store_unavailable', 'The sessions cannot be reached at the moment. Try again.', {
    headers: { 'retry-after': '1' },
    cause,
  });

export const shuttingDown = () =>
  new ProxyError(503, 'shutting_down', 'The session server is shutting down. Try again.');
