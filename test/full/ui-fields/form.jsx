import { useState } from 'react';
import { createRoot } from 'react-dom/client';

export const cities = ['Lisbon', 'Paris', 'Paris, Texas', 'Porto', 'Rome'];
export const parts = Array.from({ length: 400 }, (_, index) => `Part ${index + 1}`);

/** Options that arrive late, and only for what was typed. */
export function useSearch() {
  const [found, setFound] = useState([]);
  const matching = (text) => cities.filter((city) => text && city.includes(text));
  return [found, (text) => setTimeout(() => setFound(matching(text)), 400)];
}

/** Draws a form of controlled fields. The app's own state is `window.values`, and `window.submits` counts submits. */
export function showForm(Fields, initial) {
  function Form() {
    const [values, setValues] = useState(initial);
    window.values = values;
    const bind = (name, pick = (value) => value) => ({
      value: values[name],
      onChange(...args) {
        const value = pick(...args);
        setValues((old) => ({ ...old, [name]: value }));
      },
    });
    const submit = (event) => {
      event.preventDefault();
      window.submits++;
    };
    return (
      <form onSubmit={submit} style={{ display: 'grid', gap: 16, width: 420 }}>
        <Fields bind={bind} />
        <button type="submit">Save</button>
      </form>
    );
  }
  window.submits = 0;
  createRoot(document.querySelector('main')).render(<Form />);
}
