import { DownOutlined, PlusOutlined } from '@ant-design/icons';
import { App, Button, Dropdown, Flex, Input, Popconfirm, Space, Table, Tag, Typography } from 'antd';
import { useState } from 'react';
import { useNavigate } from 'react-router';
import { money, remove, update } from '../api.js';
import { useData } from '../use-data.js';
import { categories, EditProduct } from './product-form.jsx';

export function Products() {
  const products = useData('products');
  const navigate = useNavigate();
  const { message, modal } = App.useApp();
  const [search, setSearch] = useState('');
  const [selected, setSelected] = useState([]);
  const [editing, setEditing] = useState();

  async function list(ids, listed) {
    await Promise.all(ids.map((id) => update(`products/${id}`, { listed })));
    setSelected([]);
    message.success(`${ids.length} ${listed ? 'listed' : 'unlisted'}`);
  }

  async function discard(ids) {
    await Promise.all(ids.map((id) => remove(`products/${id}`)));
    setSelected([]);
    message.success(`${ids.length} deleted`);
  }

  const bulkMenu = {
    items: [
      { key: 'list', label: 'List in shop', onClick: () => list(selected, true) },
      { key: 'unlist', label: 'Unlist from shop', onClick: () => list(selected, false) },
      {
        key: 'delete',
        label: 'Delete',
        danger: true,
        onClick: () =>
          modal.confirm({ title: `Delete ${selected.length} products?`, onOk: () => discard(selected) }),
      },
    ],
  };

  const columns = [
    { title: 'Name', dataIndex: 'name', sorter: (a, b) => a.name.localeCompare(b.name) },
    {
      title: 'Category',
      dataIndex: 'category',
      filters: categories.map((value) => ({ text: value, value })),
      onFilter: (value, { category }) => category === value,
    },
    { title: 'Supplier', dataIndex: 'supplier' },
    {
      title: 'Price',
      dataIndex: 'price',
      render: (price) => money(price),
      sorter: (a, b) => a.price - b.price,
    },
    { title: 'Stock', dataIndex: 'stock', sorter: (a, b) => a.stock - b.stock },
    {
      title: 'Shop',
      dataIndex: 'listed',
      render: (listed) => (listed ? <Tag color="green">Listed</Tag> : <Tag>Unlisted</Tag>),
    },
    {
      title: 'Action',
      key: 'action',
      render: (_, product) => (
        <Space>
          <Typography.Link onClick={() => setEditing(product)}>Edit</Typography.Link>
          <Popconfirm title="Sure to delete?" onConfirm={() => discard([product.id])}>
            <Typography.Link>Delete</Typography.Link>
          </Popconfirm>
        </Space>
      ),
    },
  ];

  return (
    <Flex vertical gap="middle">
      <Typography.Title level={2}>Products</Typography.Title>
      <Space>
        <Input.Search placeholder="Search products" allowClear onSearch={setSearch} />
        <Button type="primary" icon={<PlusOutlined />} onClick={() => navigate('/products/new')}>
          Add product
        </Button>
        <Dropdown menu={bulkMenu} disabled={!selected.length}>
          <Button>
            Bulk actions <DownOutlined />
          </Button>
        </Dropdown>
        {selected.length > 0 && `Selected ${selected.length} items`}
      </Space>
      <Table
        rowKey="id"
        size="middle"
        columns={columns}
        loading={!products}
        dataSource={products?.filter(({ name }) => name.toLowerCase().includes(search.toLowerCase()))}
        rowSelection={{ selectedRowKeys: selected, onChange: setSelected }}
        pagination={{ showSizeChanger: true, showTotal: (total) => `Total ${total} items` }}
      />
      {editing && <EditProduct product={editing} onClose={() => setEditing()} />}
    </Flex>
  );
}
