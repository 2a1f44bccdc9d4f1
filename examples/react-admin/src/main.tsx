import { StrictMode } from 'react';
import { Admin, Resource } from 'react-admin';
import { createRoot } from 'react-dom/client';
import { authProvider } from './app/auth-provider';
import { categories } from './app/categories';
import { dataProvider } from './app/data-provider';
import { orders } from './app/orders';
import { products } from './app/products';
import { AssistantLayout } from './assistant';

createRoot(document.getElementById('app') as HTMLElement).render(
  <StrictMode>
    <Admin layout={AssistantLayout} {...{ dataProvider, authProvider }} requireAuth disableTelemetry>
      <Resource name="products" {...products} />
      <Resource name="categories" {...categories} />
      <Resource name="orders" {...orders} />
    </Admin>
  </StrictMode>,
);
