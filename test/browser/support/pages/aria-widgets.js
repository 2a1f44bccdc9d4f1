// Widgets that follow the ARIA patterns, with no library. What each holds is in `window.values`, by its name.
window.values = {};

function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const add = (...elements) => document.querySelector('form').append(make('p', {}, ...elements));
const cities = ['Lisbon', 'Paris', 'Paris, Texas', 'Rome'];
const rowHeight = 20;

/** A combobox whose list is made in a portal while it is open. `search` gives the labels for the typed text. */
function combobox(name, element, { search = () => cities, isVirtual, isMultiple, isBroken }) {
  const id = `list-${name}`;
  let chosen = [];
  const close = () => {
    document.getElementById(id)?.remove();
    element.ariaExpanded = 'false';
    element[element.localName === 'input' ? 'value' : 'textContent'] =
      chosen.join(', ') || ' '.repeat(element.localName === 'button');
  };
  const option = (label) => {
    const row = make('div', { role: 'option', 'aria-selected': chosen.includes(label) }, label);
    row.style.height = `${rowHeight}px`;
    row.onmousedown = (event) => event.preventDefault();
    row.onclick = () => {
      const others = isMultiple ? chosen.filter((each) => each !== label) : [];
      if (!isBroken) chosen = isMultiple && chosen.includes(label) ? others : [...others, label];
      values[name] = chosen;
      row.ariaSelected = chosen.includes(label);
      if (!isMultiple) close();
    };
    return row;
  };
  const open = async () => {
    element.ariaExpanded = 'true';
    const text = element.value;
    const labels = await search(text);
    if (element.ariaExpanded !== 'true' || element.value !== text) return;
    const rows = make('div', {});
    const list = make('div', { id, role: 'listbox', 'aria-multiselectable': Boolean(isMultiple) }, rows);
    list.style.cssText = 'position: fixed; top: 0; height: 100px; width: 200px; overflow: auto';
    list.onscroll = () => {
      const first = isVirtual ? Math.floor(list.scrollTop / rowHeight) : 0;
      rows.style.cssText = `box-sizing: border-box; height: ${labels.length * rowHeight}px; padding-top: ${first * rowHeight}px`;
      rows.replaceChildren(...labels.slice(first, isVirtual ? first + 6 : undefined).map(option));
    };
    list.onscroll();
    if (isVirtual === undefined) list.onscroll = null;
    document.getElementById(id)?.remove();
    document.body.append(list);
  };
  Object.assign(element, {
    role: 'combobox',
    ariaLabel: name,
    ariaExpanded: 'false',
    onclick: open,
    oninput: open,
    onblur: close,
  });
  element.setAttribute('aria-controls', id);
  element.addEventListener('keydown', ({ key }) => key === 'Escape' && close());
  add(element);
}

const fromServer = (text) =>
  new Promise((resolve) =>
    setTimeout(
      resolve,
      300,
      cities.filter((city) => text && city.includes(text)),
    ),
  );

// These buttons have no type, so a click on one submits its form.
combobox('City', make('button', {}), {});
combobox('Stops', make('button', {}), { isMultiple: true });
combobox('Broken', make('button', {}), { isBroken: true });
combobox('Part', make('button', {}), {
  isVirtual: true,
  search: () => Array.from({ length: 200 }, (_, index) => `Part ${index}`),
});
combobox('Remote', make('input', {}), { search: fromServer });

for (const [name, role] of [
  ['Alerts', 'switch'],
  ['Terms', 'checkbox'],
]) {
  const box = make('button', { role, 'aria-checked': role === 'checkbox' ? 'mixed' : false }, name);
  box.onclick = () => {
    values[name] = box.ariaChecked !== 'true';
    box.ariaChecked = values[name];
  };
  add(box);
}

const sizes = ['Small', 'Large'].map((size) =>
  make('span', { role: 'radio', 'aria-checked': false, tabindex: 0 }, size),
);
const group = make('span', { role: 'radiogroup', 'aria-label': 'Size' }, ...sizes);
group.onclick = ({ target }) => {
  for (const size of sizes) size.ariaChecked = size === target;
  values.Size = target.textContent;
};
add(group);

function stepper(name, role, min, max, step = 1) {
  const element = make('span', {
    role,
    'aria-label': name,
    'aria-valuemin': min,
    'aria-valuemax': max,
    tabindex: 0,
  });
  const set = (value) => {
    values[name] = Math.max(min, Math.min(max, value));
    element.ariaValueNow = values[name];
    element.textContent = values[name];
  };
  set(min);
  element.onkeydown = ({ key }) => set(values[name] + step * ({ ArrowUp: 1, ArrowDown: -1 }[key] ?? 0));
  return element;
}

add(stepper('Volume', 'slider', 0, 100, 5));
add(stepper('Guests', 'spinbutton', 1, 9));
add(
  make(
    'span',
    { role: 'group', 'aria-label': 'Due' },
    stepper('Tag', 'spinbutton', 1, 31),
    '.',
    stepper('Monat', 'spinbutton', 1, 12),
    '.',
    stepper('Jahr', 'spinbutton', 2020, 2040),
  ),
);

/** A box that rewrites its digits as they are typed. */
function masked(name, format) {
  const input = make('input', { 'aria-label': name });
  input.oninput = () => {
    input.value = format(input.value.replace(/\D/g, ''));
    values[name] = input.value;
  };
  add(input);
}

masked('Phone', (digits) => digits.slice(0, 7).replace(/^(\d{3})(?=\d)/, '$1-'));
masked('Amount', (digits) => digits && `$${(digits / 100).toFixed(2)}`);

const host = make('span', {}, 'Gift');
const hidden = make('input', { type: 'checkbox' });
hidden.style.cssText = 'position: absolute; opacity: 0; width: 1px; height: 1px; pointer-events: none';
hidden.onchange = () => Object.assign(values, { Gift: hidden.checked });
host.attachShadow({ mode: 'open' }).append(make('label', {}, hidden, make('slot', {})));
add(host);
