// A stock room in Ant Design.
import 'antd/dist/reset.css';
import { AppstoreOutlined, SettingOutlined, ShopOutlined } from '@ant-design/icons';
import { App, Layout, Menu } from 'antd';
import { createRoot } from 'react-dom/client';
import { BrowserRouter, Navigate, Route, Routes, useLocation, useNavigate } from 'react-router';
import { NewProduct } from './product-form.jsx';
import { Products } from './products.jsx';
import { Settings } from './settings.jsx';
import { Suppliers } from './suppliers.jsx';

const pages = [
  { key: '/products', icon: <AppstoreOutlined />, label: 'Products' },
  { key: '/suppliers', icon: <ShopOutlined />, label: 'Suppliers' },
  { key: '/settings', icon: <SettingOutlined />, label: 'Settings' },
];

function StockRoom() {
  const navigate = useNavigate();
  const { pathname } = useLocation();
  return (
    <Layout style={{ minHeight: '100vh' }}>
      <Layout.Sider width={160}>
        <Menu
          theme="dark"
          mode="inline"
          items={pages}
          selectedKeys={[pathname]}
          onClick={({ key }) => navigate(key)}
        />
      </Layout.Sider>
      <Layout.Content style={{ padding: 24, maxWidth: 1040 }}>
        <Routes>
          <Route index element={<Navigate to="/products" replace />} />
          <Route path="products" element={<Products />} />
          <Route path="products/new" element={<NewProduct />} />
          <Route path="suppliers" element={<Suppliers />} />
          <Route path="settings" element={<Settings />} />
        </Routes>
      </Layout.Content>
    </Layout>
  );
}

createRoot(document.getElementById('root')).render(
  <BrowserRouter basename="/antd">
    <App>
      <StockRoom />
    </App>
  </BrowserRouter>,
);
