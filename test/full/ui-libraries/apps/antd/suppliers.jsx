import { Button, Descriptions, Drawer, Table, Typography } from 'antd';
import { useState } from 'react';
import { money } from '../api.js';
import { useData } from '../use-data.js';

export function Suppliers() {
  const suppliers = useData('suppliers');
  const [shown, setShown] = useState();
  const columns = [
    { title: 'Supplier', dataIndex: 'name' },
    { title: 'Country', dataIndex: 'country' },
    {
      key: 'action',
      render: (_, supplier) => (
        <Button type="link" onClick={() => setShown(supplier)}>
          View terms
        </Button>
      ),
    },
  ];
  return (
    <>
      <Typography.Title level={2}>Suppliers</Typography.Title>
      <Table rowKey="id" size="middle" columns={columns} dataSource={suppliers} loading={!suppliers} />
      <Drawer open={Boolean(shown)} placement="left" title={shown?.name} onClose={() => setShown()}>
        {shown && (
          <Descriptions
            column={1}
            items={[
              { label: 'Lead time', children: `${shown.leadDays} days` },
              { label: 'Minimum order', children: money(shown.minimumOrder) },
            ]}
          />
        )}
      </Drawer>
    </>
  );
}
