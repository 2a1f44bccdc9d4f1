import {
  App,
  AutoComplete,
  Button,
  DatePicker,
  Form,
  Input,
  InputNumber,
  Modal,
  Radio,
  Select,
  Switch,
  Typography,
} from 'antd';
import dayjs from 'dayjs';
import { useNavigate } from 'react-router';
import { create, update } from '../api.js';
import { useData } from '../use-data.js';

export const categories = ['Furniture', 'Kitchen', 'Lighting', 'Storage'];
export const optionsOf = (values) => values.map((value) => ({ value, label: value }));

const required = [{ required: true }];
const stored = (values) => ({ ...values, availableFrom: values.availableFrom.format('YYYY-MM-DD') });

function ProductFields() {
  const suppliers = useData('suppliers');
  return (
    <>
      <Form.Item label="Name" name="name" rules={required}>
        <Input />
      </Form.Item>
      <Form.Item label="Category" name="category" rules={required}>
        <Select options={optionsOf(categories)} />
      </Form.Item>
      <Form.Item label="Supplier" name="supplier" rules={required}>
        <Select
          showSearch
          loading={!suppliers}
          options={optionsOf(suppliers?.map(({ name }) => name) ?? [])}
        />
      </Form.Item>
      <Form.Item label="Price" name="price" rules={[{ required: true, type: 'number', min: 1 }]}>
        <InputNumber prefix="$" precision={2} style={{ width: 160 }} />
      </Form.Item>
      <Form.Item label="Stock" name="stock" rules={required}>
        <InputNumber min={0} />
      </Form.Item>
      <Form.Item label="Tags" name="tags">
        <Select
          mode="multiple"
          options={optionsOf(['Bestseller', 'Clearance', 'Fragile', 'New', 'Recycled'])}
        />
      </Form.Item>
      <Form.Item label="Aisle" name="aisle">
        <AutoComplete
          options={optionsOf(['North 1', 'North 2', 'South 1', 'South 2'])}
          showSearch={{ filterOption: true }}
        />
      </Form.Item>
      <Form.Item label="Available from" name="availableFrom" rules={required}>
        <DatePicker />
      </Form.Item>
      <Form.Item label="Tax rate" name="taxRate">
        <Radio.Group optionType="button" options={['Standard', 'Reduced', 'Exempt']} />
      </Form.Item>
      <Form.Item label="Listed in shop" name="listed">
        <Switch />
      </Form.Item>
    </>
  );
}

export function NewProduct() {
  const navigate = useNavigate();
  const { message } = App.useApp();
  async function save(values) {
    await create('products', stored(values));
    message.success('Product added');
    navigate('/products');
  }
  return (
    <>
      <Typography.Title level={2}>Add product</Typography.Title>
      <Form
        name="product"
        labelCol={{ span: 6 }}
        style={{ maxWidth: 600 }}
        initialValues={{ tags: [], aisle: '', taxRate: 'Standard', listed: false }}
        onFinish={save}
      >
        <ProductFields />
        <Form.Item label={null}>
          <Button type="primary" htmlType="submit">
            Submit
          </Button>
        </Form.Item>
      </Form>
    </>
  );
}

export function EditProduct({ product, onClose }) {
  const [form] = Form.useForm();
  const { message } = App.useApp();
  async function save(values) {
    await update(`products/${product.id}`, stored(values));
    message.success('Product saved');
    onClose();
  }
  return (
    <Modal open title={`Edit ${product.name}`} okText="Save" onOk={form.submit} onCancel={onClose}>
      <Form
        form={form}
        name="edit"
        labelCol={{ span: 7 }}
        initialValues={{ ...product, availableFrom: dayjs(product.availableFrom) }}
        onFinish={save}
      >
        <ProductFields />
      </Form>
    </Modal>
  );
}
