import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Lazy } from '../../src/widget/lazy.js';

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal('addEventListener', () => {});
  vi.spyOn(console, 'warn').mockImplementation(() => {});
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
});

test('a fetch that failed while nothing waited for it is tried again on the next need', async () => {
  const part = new Lazy(vi.fn().mockRejectedValueOnce(new Error('Offline')).mockResolvedValue('code'));
  expect(await part.load()).toBeUndefined();
  await vi.advanceTimersByTimeAsync(10_000);
  const host = { isConnected: true, requestUpdate: vi.fn() };
  part.use(host);
  await vi.advanceTimersByTimeAsync(0);
  expect(host.requestUpdate).toHaveBeenCalled();
  expect(part.use(host)).toBe('code');
});
