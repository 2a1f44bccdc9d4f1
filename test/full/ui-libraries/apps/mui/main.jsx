// A sales desk in MUI.
import { AppBar, Button, Container, CssBaseline, Snackbar, Toolbar, Typography } from '@mui/material';
import { LocalizationProvider } from '@mui/x-date-pickers';
import { AdapterDayjs } from '@mui/x-date-pickers/AdapterDayjs';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import { BrowserRouter, Navigate, NavLink, Route, Routes } from 'react-router';
import { Customers } from './customers.jsx';
import { EditOrder, NewOrder } from './order-form.jsx';
import { Orders } from './orders.jsx';
import { Settings } from './settings.jsx';

function App() {
  const [message, notify] = useState();
  return (
    <LocalizationProvider dateAdapter={AdapterDayjs}>
      <CssBaseline />
      <AppBar position="static">
        <Toolbar component="nav">
          <Typography variant="h6" component="div" sx={{ mr: 3 }}>
            Sales desk
          </Typography>
          {['Orders', 'Customers', 'Settings'].map((name) => (
            <Button key={name} color="inherit" component={NavLink} to={`/${name.toLowerCase()}`}>
              {name}
            </Button>
          ))}
        </Toolbar>
      </AppBar>
      <Container component="main" sx={{ py: 3, ml: 0 }}>
        <Routes>
          <Route index element={<Navigate to="/orders" replace />} />
          <Route path="orders" element={<Orders notify={notify} />} />
          <Route path="orders/new" element={<NewOrder notify={notify} />} />
          <Route path="orders/:id" element={<EditOrder notify={notify} />} />
          <Route path="customers" element={<Customers notify={notify} />} />
          <Route path="settings" element={<Settings notify={notify} />} />
        </Routes>
      </Container>
      <Snackbar open={Boolean(message)} autoHideDuration={4000} onClose={() => notify()} message={message} />
    </LocalizationProvider>
  );
}

createRoot(document.getElementById('root')).render(
  <BrowserRouter basename="/mui">
    <App />
  </BrowserRouter>,
);
