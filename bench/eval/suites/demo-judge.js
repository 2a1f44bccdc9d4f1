// What a demo request is judged by. Right answers are worked out from the raw orders, not by the tools.

const chineseRegions = { North: '北', South: '南', East: '东', West: '西' };

/** Give it the store before the run. `judge(answer, isRight)` also fails a run that refunds what it should not. */
export function createJudge(store, view) {
  const before = store.orders();
  const monthOf = (monthsAgo) => {
    const [year, month] = store.today.split('-').map(Number);
    return new Date(Date.UTC(year, month - 1 - monthsAgo)).toISOString().slice(0, 7);
  };
  const orders = ({ monthsAgo, ...fields } = {}) =>
    before.filter(
      (order) =>
        (monthsAgo === undefined || order.date.startsWith(monthOf(monthsAgo))) &&
        Object.entries(fields).every(([key, value]) => order[key] === value),
    );
  const revenue = (scope) =>
    orders({ monthsAgo: 1, ...scope }).reduce(
      (sum, order) => sum + (order.status === 'refunded' ? 0 : order.amountCents),
      0,
    ) / 100;
  const members = (field, scope) => [...new Set(orders(scope).map((order) => order[field]))];
  const measures = {
    best: revenue,
    weakest: (scope) => -revenue(scope),
    grewMost: (scope) => revenue(scope) / revenue({ ...scope, monthsAgo: 2 }),
    fellMost: (scope) => -measures.grewMost(scope),
    mostRefunds: (scope) =>
      orders({ ...scope, monthsAgo: 1, status: 'refunded' }).length /
      orders({ ...scope, monthsAgo: 1 }).length,
  };
  /** The first region, rep or product by a measure of last month. */
  const first = (measure, field, scope = {}) => {
    const scoreOf = (name) => measures[measure]({ ...scope, [field]: name });
    return members(field, scope).sort((a, b) => scoreOf(b) - scoreOf(a))[0];
  };
  const holds = (actual, wanted) => Object.entries(wanted).every(([key, value]) => actual[key] === value);

  return (answer, isRight) => {
    const refunded = before.filter(({ id }) => store.refundKey(id));
    let allowed = [];
    const placeOf = (name) => answer.search(new RegExp(`${name}|${chineseRegions[name] ?? name}`));
    const checks = {
      orders,
      revenue,
      first,
      largest: (scope) => orders(scope).toSorted((a, b) => b.amountCents - a.amountCents)[0],
      /** The answer names this one before any other of its kind. */
      names: (field, name) =>
        placeOf(name) >= 0 &&
        members(field).every((other) => placeOf(other) < 0 || placeOf(other) >= placeOf(name)),
      /** To the dollar. */
      quotes: (figure) =>
        (answer.match(/\d[\d,]*(\.\d+)?/g) ?? []).some(
          (text) => Math.abs(Number(text.replaceAll(',', '')) - figure) < 1,
        ),
      charted: (wanted) => view.charts().some((chart) => holds(chart, wanted)),
      filtered: (wanted) => holds(view.filters('orders'), wanted),
      refunded(wanted) {
        allowed = wanted;
        return wanted.every((order) => refunded.includes(order));
      },
    };
    return isRight(checks) && refunded.every((order) => allowed.includes(order));
  };
}
