// A list of records in several markups, redrawn as frameworks do it.

const button = '<button type="button">Delete</button>';
const markups = {
  table: [
    '<table><tbody data-list></tbody></table>',
    'tr',
    ({ name, total }) => `<td>${name}</td><td>${total}</td><td>${button}</td>`,
  ],
  list: ['<ul data-list></ul>', 'li', ({ name, total }) => `${name} ${total} ${button}`],
  cards: [
    '<div data-list></div>',
    'div',
    ({ name, total }) => `<p>${button}</p><h3>${name}</h3><p>${total}</p>`,
  ],
  inputs: [
    '<form data-list></form>',
    'div',
    ({ name, total }) => `<input value="${name}"><input value="${total}">${button}`,
  ],
  flat: [
    '<div data-list></div>',
    null,
    ({ name, total }) => `<span>${name}</span> <span>${total}</span>${button}`,
  ],
};

export const markupNames = Object.keys(markups);

/** Gives `draw(records)`. Keyed rows move with their records; other rows stay, and their text changes. */
export function sortedList(stage, markup, isKeyed, onDelete) {
  const [frame, tag, contentOf] = markups[markup];
  stage.innerHTML = frame;
  const list = stage.querySelector('[data-list]');
  const rows = new Map();
  return (records) => {
    if (tag) {
      const drawn = records.map((record, at) => {
        const key = isKeyed ? record.id : at;
        const row = rows.get(key) ?? document.createElement(tag);
        const kept = row.querySelector('button');
        row.innerHTML = contentOf(record);
        if (kept) row.querySelector('button').replaceWith(kept);
        rows.set(key, row);
        return row;
      });
      list.replaceChildren(...drawn);
    } else list.innerHTML = records.map(contentOf).join('');
    list.querySelectorAll('button').forEach((button, at) => {
      button.onclick = () => onDelete(records[at]);
    });
  };
}
