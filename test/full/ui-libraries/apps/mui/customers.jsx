import {
  LinearProgress,
  Paper,
  Switch,
  Table,
  TableBody,
  TableCell,
  TableContainer,
  TableHead,
  TablePagination,
  TableRow,
  TableSortLabel,
  Typography,
} from '@mui/material';
import { useState } from 'react';
import { money, update } from '../api.js';
import { useData } from '../use-data.js';

const headings = { name: 'Company', city: 'City', creditLimit: 'Credit limit' };

export function Customers({ notify }) {
  const customers = useData('customers');
  const [[field, direction], setSort] = useState(['name', 'asc']);
  const [page, setPage] = useState(0);
  if (!customers) return <LinearProgress />;

  const sorted = customers.toSorted((a, b) => (a[field] > b[field] === (direction === 'asc') ? 1 : -1));
  async function hold({ id, name }, onHold) {
    await update(`customers/${id}`, { onHold });
    notify(`${name} is ${onHold ? 'on hold' : 'active'}`);
  }

  return (
    <>
      <Typography variant="h4" component="h1" gutterBottom>
        Customers
      </Typography>
      <TableContainer component={Paper}>
        <Table size="small">
          <TableHead>
            <TableRow>
              {Object.entries(headings).map(([name, heading]) => (
                <TableCell key={name} sortDirection={field === name && direction}>
                  <TableSortLabel
                    active={field === name}
                    direction={field === name ? direction : 'asc'}
                    onClick={() => setSort([name, field === name && direction === 'asc' ? 'desc' : 'asc'])}
                  >
                    {heading}
                  </TableSortLabel>
                </TableCell>
              ))}
              <TableCell>On hold</TableCell>
            </TableRow>
          </TableHead>
          <TableBody>
            {sorted.slice(page * 10, page * 10 + 10).map((customer) => (
              <TableRow key={customer.id} hover>
                <TableCell component="th" scope="row">
                  {customer.name}
                </TableCell>
                <TableCell>{customer.city}</TableCell>
                <TableCell>{money(customer.creditLimit)}</TableCell>
                <TableCell>
                  <Switch
                    checked={customer.onHold}
                    onChange={(event) => hold(customer, event.target.checked)}
                  />
                </TableCell>
              </TableRow>
            ))}
          </TableBody>
        </Table>
        <TablePagination
          component="div"
          count={customers.length}
          page={page}
          rowsPerPage={10}
          rowsPerPageOptions={[]}
          onPageChange={(_, next) => setPage(next)}
        />
      </TableContainer>
    </>
  );
}
