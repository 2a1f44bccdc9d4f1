import {
  Autocomplete,
  Button,
  Checkbox,
  CircularProgress,
  FormControl,
  FormControlLabel,
  FormLabel,
  MenuItem,
  Radio,
  RadioGroup,
  Stack,
  TextField,
  Typography,
} from '@mui/material';
import { DatePicker } from '@mui/x-date-pickers';
import dayjs from 'dayjs';
import { useState } from 'react';
import { Link, useNavigate, useParams } from 'react-router';
import { create, update } from '../api.js';
import { useData } from '../use-data.js';

const blank = { customer: null, product: '', quantity: 1, shipping: 'Standard', insured: false, notes: '' };

export function NewOrder({ notify }) {
  const save = async (values) => {
    const { id } = await create('orders', { ...values, status: 'Pending' });
    notify(`Order ${id} created`);
  };
  return <OrderForm title="New order" order={blank} save={save} />;
}

export function EditOrder({ notify }) {
  const { id } = useParams();
  const order = useData(`orders/${id}`);
  const save = async (values) => {
    await update(`orders/${id}`, values);
    notify(`Order ${id} saved`);
  };
  return order ? <OrderForm title={`Order ${id}`} order={order} save={save} /> : <CircularProgress />;
}

function findErrors({ customer, product, quantity, delivery }) {
  return {
    customer: !customer && 'Choose a customer.',
    product: !product && 'Choose a product.',
    quantity: !(quantity >= 1 && quantity <= 500) && 'Enter a quantity from 1 to 500.',
    delivery: !delivery?.isValid() && 'Enter a delivery date.',
  };
}

function OrderForm({ title, order, save }) {
  const customers = useData('customers');
  const catalogue = useData('catalogue');
  const navigate = useNavigate();
  const [values, setValues] = useState({ ...order, delivery: order.delivery ? dayjs(order.delivery) : null });
  const [isSubmitted, setIsSubmitted] = useState(false);
  const set = (name, value) => setValues((before) => ({ ...before, [name]: value }));
  const errors = findErrors(values);
  const validity = (name) => isSubmitted && { error: Boolean(errors[name]), helperText: errors[name] };
  const field = (name) => ({ value: values[name], onChange: (event) => set(name, event.target.value) });

  async function submit(event) {
    event.preventDefault();
    setIsSubmitted(true);
    if (Object.values(errors).some(Boolean)) return;
    const quantity = Number(values.quantity);
    const total = quantity * catalogue.find(({ name }) => name === values.product).price;
    await save({ ...values, quantity, total, delivery: values.delivery.format('YYYY-MM-DD') });
    navigate('/orders');
  }

  if (!customers || !catalogue) return <CircularProgress />;
  return (
    <Stack component="form" noValidate onSubmit={submit} spacing={2} sx={{ maxWidth: 480 }}>
      <Typography variant="h4" component="h1">
        {title}
      </Typography>
      <Autocomplete
        options={customers.map(({ name }) => name)}
        value={values.customer}
        onChange={(_, value) => set('customer', value)}
        renderInput={(params) => (
          <TextField {...params} label="Customer" required {...validity('customer')} />
        )}
      />
      <TextField select label="Product" required {...field('product')} {...validity('product')}>
        {catalogue.map(({ name }) => (
          <MenuItem key={name} value={name}>
            {name}
          </MenuItem>
        ))}
      </TextField>
      <TextField type="number" label="Quantity" required {...field('quantity')} {...validity('quantity')} />
      <DatePicker
        label="Delivery date"
        value={values.delivery}
        onChange={(value) => set('delivery', value)}
        slotProps={{ textField: { required: true, ...validity('delivery') } }}
      />
      <FormControl>
        <FormLabel id="shipping-label">Shipping</FormLabel>
        <RadioGroup row aria-labelledby="shipping-label" name="shipping" {...field('shipping')}>
          {['Standard', 'Express', 'Freight'].map((name) => (
            <FormControlLabel key={name} value={name} control={<Radio />} label={name} />
          ))}
        </RadioGroup>
      </FormControl>
      <FormControlLabel
        label="Insure this shipment"
        control={
          <Checkbox checked={values.insured} onChange={(event) => set('insured', event.target.checked)} />
        }
      />
      <TextField label="Notes" multiline minRows={2} {...field('notes')} />
      <Stack direction="row" spacing={2}>
        <Button type="submit" variant="contained">
          Save
        </Button>
        <Button component={Link} to="/orders">
          Back
        </Button>
      </Stack>
    </Stack>
  );
}
