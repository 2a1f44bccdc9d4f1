import DeleteIcon from '@mui/icons-material/Delete';
import EditIcon from '@mui/icons-material/Edit';
import {
  Button,
  Chip,
  Dialog,
  DialogActions,
  DialogContent,
  DialogContentText,
  DialogTitle,
  Stack,
  Tab,
  Tabs,
  TextField,
  Typography,
} from '@mui/material';
import { DataGrid, GridActionsCell, GridActionsCellItem } from '@mui/x-data-grid';
import { useMemo, useState } from 'react';
import { Link, useNavigate } from 'react-router';
import { money, remove, update } from '../api.js';
import { useData } from '../use-data.js';

const none = { type: 'include', ids: new Set() };

export function Orders({ notify }) {
  const orders = useData('orders');
  const navigate = useNavigate();
  const [status, setStatus] = useState('All');
  const [search, setSearch] = useState('');
  const [selection, setSelection] = useState(none);
  const [deleting, setDeleting] = useState();

  const rows = useMemo(
    () =>
      orders?.filter(
        (order) =>
          ['All', order.status].includes(status) &&
          `${order.id} ${order.customer} ${order.product}`.toLowerCase().includes(search.toLowerCase()),
      ),
    [orders, status, search],
  );

  async function mark(ids, value) {
    await Promise.all(ids.map((id) => update(`orders/${id}`, { status: value })));
    setSelection(none);
    notify(`${ids.length} marked as ${value.toLowerCase()}`);
  }

  async function confirmDelete() {
    await remove(`orders/${deleting}`);
    notify(`Order ${deleting} deleted`);
    setDeleting();
  }

  const columns = [
    { field: 'id', headerName: 'Order', width: 90 },
    { field: 'customer', headerName: 'Customer', flex: 1 },
    { field: 'product', headerName: 'Product', flex: 1 },
    { field: 'quantity', headerName: 'Quantity', type: 'number' },
    {
      field: 'total',
      headerName: 'Total',
      type: 'number',
      width: 110,
      valueFormatter: (value) => money(value),
    },
    { field: 'delivery', headerName: 'Delivery', width: 120 },
    {
      field: 'status',
      headerName: 'Status',
      width: 120,
      renderCell: ({ value }) => <Chip size="small" label={value} />,
    },
    {
      field: 'actions',
      type: 'actions',
      width: 130,
      renderCell: (params) => (
        <GridActionsCell {...params}>
          <GridActionsCellItem
            icon={<EditIcon />}
            label="Edit"
            onClick={() => navigate(`/orders/${params.id}`)}
          />
          <GridActionsCellItem icon={<DeleteIcon />} label="Delete" onClick={() => setDeleting(params.id)} />
          <GridActionsCellItem
            showInMenu
            label="Mark as shipped"
            onClick={() => mark([params.id], 'Shipped')}
          />
          <GridActionsCellItem
            showInMenu
            label="Cancel order"
            onClick={() => mark([params.id], 'Cancelled')}
          />
        </GridActionsCell>
      ),
    },
  ];

  return (
    <Stack spacing={2}>
      <Typography variant="h4" component="h1">
        Orders
      </Typography>
      <Tabs value={status} onChange={(_, value) => setStatus(value)} aria-label="Order status">
        {['All', 'Pending', 'Shipped', 'Cancelled'].map((name) => (
          <Tab key={name} value={name} label={name} />
        ))}
      </Tabs>
      <Stack direction="row" spacing={2}>
        <TextField
          label="Search"
          type="search"
          size="small"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
        <Button variant="contained" component={Link} to="/orders/new">
          New order
        </Button>
        {selection.ids.size > 0 && (
          <>
            <Button onClick={() => mark([...selection.ids], 'Shipped')}>Ship selected</Button>
            <Button color="error" onClick={() => mark([...selection.ids], 'Cancelled')}>
              Cancel selected
            </Button>
          </>
        )}
      </Stack>
      <div style={{ display: 'flex', flexDirection: 'column' }}>
        <DataGrid
          rows={rows}
          columns={columns}
          loading={!rows}
          initialState={{ pagination: { paginationModel: { pageSize: 10 } } }}
          pageSizeOptions={[10, 25, 50]}
          checkboxSelection
          disableRowSelectionOnClick
          disableRowSelectionExcludeModel
          rowSelectionModel={selection}
          onRowSelectionModelChange={setSelection}
        />
      </div>
      <Dialog open={Boolean(deleting)} onClose={() => setDeleting()} aria-labelledby="delete-title">
        <DialogTitle id="delete-title">Delete order {deleting}?</DialogTitle>
        <DialogContent>
          <DialogContentText>This cannot be undone.</DialogContentText>
        </DialogContent>
        <DialogActions>
          <Button onClick={() => setDeleting()}>Keep</Button>
          <Button color="error" onClick={confirmDelete}>
            Delete
          </Button>
        </DialogActions>
      </Dialog>
    </Stack>
  );
}
