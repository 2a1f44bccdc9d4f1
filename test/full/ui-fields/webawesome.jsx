import '@awesome.me/webawesome/dist/styles/themes/default.css';
import '@awesome.me/webawesome/dist/components/checkbox/checkbox.js';
import '@awesome.me/webawesome/dist/components/input/input.js';
import '@awesome.me/webawesome/dist/components/number-input/number-input.js';
import '@awesome.me/webawesome/dist/components/radio-group/radio-group.js';
import '@awesome.me/webawesome/dist/components/rating/rating.js';
import '@awesome.me/webawesome/dist/components/select/select.js';
import '@awesome.me/webawesome/dist/components/slider/slider.js';
import '@awesome.me/webawesome/dist/components/switch/switch.js';
import '@awesome.me/webawesome/dist/components/textarea/textarea.js';
import { cities, showForm } from './form.jsx';

const options = cities.map((city, index) => (
  <wa-option key={city} value={`c${index}`} disabled={city === 'Porto'}>
    {city}
  </wa-option>
));

function Fields({ bind }) {
  const field = (label, key = 'value') => {
    const { value, onChange } = bind(label, (event) => event.target[key]);
    return { label, [key]: value, onchange: onChange };
  };
  return (
    <>
      <wa-input {...field('Name')} />
      <wa-input type="date" {...field('Due')} />
      <wa-number-input {...field('Price')} />
      <wa-textarea {...field('Notes')} />
      <wa-select placeholder="Choose" {...field('City')}>
        {options}
      </wa-select>
      <wa-select multiple {...field('Stops')}>
        {options}
      </wa-select>
      <wa-checkbox {...field('Gift', 'checked')}>Gift</wa-checkbox>
      <wa-switch {...field('Active', 'checked')}>Active</wa-switch>
      <wa-radio-group {...field('Size')}>
        <wa-radio value="s">Small</wa-radio>
        <wa-radio value="l">Large</wa-radio>
      </wa-radio-group>
      <wa-slider step={5} {...field('Volume')} />
      <wa-rating {...field('Stars')} />
    </>
  );
}

showForm(Fields, {
  Name: 'Old',
  City: 'c4',
  Stops: ['c4'],
  Gift: false,
  Active: true,
  Size: 's',
  Volume: 10,
});
