export const silence = Symbol('silence');

/** The outcome of `work`, or `silence` if it takes longer than `ms`. The work itself goes on. */
export function within<T>(ms: number, work: Promise<T>): Promise<T | typeof silence> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, Math.min(ms, 2 ** 31 - 1), silence);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
