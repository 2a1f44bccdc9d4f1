import {
  Autocomplete,
  Checkbox,
  Dialog,
  FormControlLabel,
  MenuItem,
  Radio,
  RadioGroup,
  Slider,
  Switch,
  TextField,
} from '@mui/material';
import { DatePicker, DateTimePicker, LocalizationProvider } from '@mui/x-date-pickers';
import { AdapterDayjs } from '@mui/x-date-pickers/AdapterDayjs';
import { useState } from 'react';
import { cities, showForm, useSearch } from './form.jsx';

const ofTarget = (event) => event.target.value;
const second = (_, value) => value;
const items = cities.map((city) => (
  <MenuItem key={city} value={city.toLowerCase()} disabled={city === 'Porto'}>
    {city}
  </MenuItem>
));

function Fields({ bind }) {
  const [found, search] = useSearch();
  const complete = (label, props) => (
    <Autocomplete
      options={cities}
      renderInput={(input) => <TextField {...input} label={label} helperText="A hint" />}
      {...bind(label, second)}
      {...props}
    />
  );
  const tick = (label, Box) => {
    const { value, onChange } = bind(label, second);
    return <FormControlLabel label={label} control={<Box checked={value} onChange={onChange} />} />;
  };
  const date = (label, format) => ({
    label,
    onChange: bind(label, (day) => day?.format(format) ?? null).onChange,
  });
  return (
    <LocalizationProvider dateAdapter={AdapterDayjs}>
      <TextField label="Name" {...bind('Name', ofTarget)} />
      <TextField label="Notes" multiline {...bind('Notes', ofTarget)} />
      <TextField label="City" select {...bind('City', ofTarget)}>
        <MenuItem value="">&nbsp;</MenuItem>
        {items}
      </TextField>
      <TextField label="Stops" select slotProps={{ select: { multiple: true } }} {...bind('Stops', ofTarget)}>
        {items}
      </TextField>
      {complete('Origin')}
      {complete('Tags', { multiple: true })}
      {complete('Unlisted tags', { multiple: true, filterSelectedOptions: true })}
      {complete('Remote', { options: found, onInputChange: (_, text) => search(text) })}
      {complete('Anywhere', {
        freeSolo: true,
        value: undefined,
        onInputChange: bind('Anywhere', second).onChange,
      })}
      {tick('Gift', Checkbox)}
      {tick('Active', Switch)}
      <RadioGroup aria-label="Size" {...bind('Size', second)}>
        <FormControlLabel value="s" label="Small" control={<Radio />} />
        <FormControlLabel value="l" label="Large" control={<Radio />} />
      </RadioGroup>
      <Slider aria-label="Volume" step={5} {...bind('Volume', second)} />
      <DatePicker {...date('Due', 'YYYY-MM-DD')} />
      <DateTimePicker {...date('Starts', 'YYYY-MM-DD HH:mm')} />
    </LocalizationProvider>
  );
}

function InDialog(props) {
  const [open, setOpen] = useState(true);
  return (
    <Dialog open={open} onClose={() => setOpen(false)}>
      <div style={{ display: 'grid', gap: 16, padding: 24, width: 420 }}>
        <Fields {...props} />
      </div>
    </Dialog>
  );
}

showForm(location.search ? InDialog : Fields, {
  Name: 'Old',
  Notes: '',
  City: 'rome',
  Stops: ['rome'],
  Origin: 'Rome',
  Tags: ['Rome'],
  'Unlisted tags': ['Rome', 'Paris'],
  Remote: null,
  Gift: false,
  Active: true,
  Size: 's',
  Volume: 10,
});
