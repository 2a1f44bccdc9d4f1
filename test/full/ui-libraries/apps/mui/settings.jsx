import {
  Button,
  CircularProgress,
  FormControl,
  FormControlLabel,
  InputLabel,
  MenuItem,
  Select,
  Slider,
  Stack,
  Switch,
  TextField,
  Typography,
} from '@mui/material';
import { useState } from 'react';
import { update } from '../api.js';
import { useData } from '../use-data.js';

export function Settings({ notify }) {
  const saved = useData('settings/sales');
  const [edits, setEdits] = useState({});
  if (!saved) return <CircularProgress />;

  const values = { ...saved, ...edits };
  const set = (name, value) => setEdits((before) => ({ ...before, [name]: value }));
  async function submit(event) {
    event.preventDefault();
    await update('settings/sales', values);
    notify('Settings saved');
  }

  return (
    <Stack component="form" onSubmit={submit} spacing={3} sx={{ maxWidth: 480 }}>
      <Typography variant="h4" component="h1">
        Settings
      </Typography>
      <FormControl>
        <InputLabel id="carriers-label">Carriers</InputLabel>
        <Select
          multiple
          labelId="carriers-label"
          label="Carriers"
          value={values.carriers}
          onChange={(event) => set('carriers', event.target.value)}
        >
          {['Air cargo', 'Courier', 'Post', 'Rail', 'Sea freight'].map((name) => (
            <MenuItem key={name} value={name}>
              {name}
            </MenuItem>
          ))}
        </Select>
      </FormControl>
      <div>
        <Typography id="discount-label" gutterBottom>
          Largest discount (%)
        </Typography>
        <Slider
          aria-labelledby="discount-label"
          valueLabelDisplay="auto"
          step={5}
          marks
          max={50}
          value={values.largestDiscount}
          onChange={(_, value) => set('largestDiscount', value)}
        />
      </div>
      <FormControlLabel
        label="Email customers when an order ships"
        control={
          <Switch
            checked={values.emailsOnShipping}
            onChange={(event) => set('emailsOnShipping', event.target.checked)}
          />
        }
      />
      <TextField
        type="password"
        label="Carrier account password"
        value={values.password}
        onChange={(event) => set('password', event.target.value)}
      />
      <Button type="submit" variant="contained" sx={{ alignSelf: 'start' }}>
        Save settings
      </Button>
    </Stack>
  );
}
