import { App, Button, Checkbox, Form, Input, Skeleton, Slider, Tabs, Typography } from 'antd';
import { update } from '../api.js';
import { useData } from '../use-data.js';

const connection = (
  <>
    <Form.Item label="Warehouse name" name="warehouse" rules={[{ required: true }]}>
      <Input />
    </Form.Item>
    <Form.Item label="Scanner password" name="password">
      <Input.Password />
    </Form.Item>
  </>
);

const alerts = (
  <>
    <Form.Item label="Low stock threshold" name="lowStock">
      <Slider max={100} />
    </Form.Item>
    <Form.Item label="Send alerts by" name="channels">
      <Checkbox.Group options={['Email', 'SMS', 'Webhook']} />
    </Form.Item>
  </>
);

export function Settings() {
  const settings = useData('settings/stock');
  const { message } = App.useApp();
  async function save(values) {
    await update('settings/stock', values);
    message.success('Settings saved');
  }
  if (!settings) return <Skeleton active />;
  return (
    <Form
      name="settings"
      layout="vertical"
      style={{ maxWidth: 480 }}
      initialValues={settings}
      onFinish={save}
    >
      <Typography.Title level={2}>Settings</Typography.Title>
      <Tabs
        items={[
          { key: 'general', label: 'General', children: connection },
          { key: 'alerts', label: 'Alerts', children: alerts },
        ]}
      />
      <Button type="primary" htmlType="submit">
        Save
      </Button>
    </Form>
  );
}
