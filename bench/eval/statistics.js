const z = 1.96;

/** Wilson's 95% interval for a share. */
export function shareInterval(successes, count) {
  const centre = successes + z ** 2 / 2;
  const half = z * Math.sqrt((successes * (count - successes)) / count + z ** 2 / 4);
  return [centre - half, centre + half].map((bound) => bound / (count + z ** 2));
}

/** Agresti and Min's 95% interval for the difference of two shares that were taken on the same cases. */
export function differenceInterval(onlyFirst, onlySecond, count) {
  const [first, second, total] = [onlyFirst + 0.5, onlySecond + 0.5, count + 2];
  const half = z * Math.sqrt(first + second - (first - second) ** 2 / total);
  return [first - second - half, first - second + half].map((bound) =>
    Math.max(-1, Math.min(1, bound / total)),
  );
}
