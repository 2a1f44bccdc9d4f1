import {
  AutoComplete,
  Checkbox,
  DatePicker,
  Form,
  Input,
  InputNumber,
  Modal,
  Radio,
  Segmented,
  Select,
  Slider,
  Switch,
  TimePicker,
  TreeSelect,
} from 'antd';
import { useState } from 'react';
import { cities, parts, showForm, useSearch } from './form.jsx';

const ofTarget = (event) => event.target.value;
const numbered = (labels) => labels.map((label, value) => ({ label, value, disabled: label === 'Porto' }));

function Fields({ bind }) {
  const [found, search] = useSearch();
  const item = (label, Field, props, pick) => (
    <Form.Item label={label} htmlFor={label.replace(' ', '-')} layout="vertical" style={{ margin: 0 }}>
      <Field id={label.replace(' ', '-')} {...bind(label, pick)} {...props} />
    </Form.Item>
  );
  const select = (label, props) =>
    item(label, Select, { options: numbered(cities), placeholder: 'Choose', ...props });
  const date = (label, Picker, props) => item(label, Picker, props, (day) => day);
  return (
    <>
      {item('Name', Input, { allowClear: true }, ofTarget)}
      {item('Price', InputNumber, { precision: 2, max: 5000 })}
      {select('City', { allowClear: true })}
      {select('Part', { options: numbered(parts) })}
      {select('Searched part', { options: numbered(parts), showSearch: { optionFilterProp: 'label' } })}
      {select('Coded part', { options: numbered(parts), showSearch: true })}
      {select('Stops', { mode: 'multiple' })}
      {select('Folded stops', { mode: 'multiple', maxTagCount: 1 })}
      {select('Tags', { mode: 'tags', options: [] })}
      {select('Plain', { virtual: false })}
      {select('Remote', {
        options: found.map((value) => ({ value })),
        showSearch: { onSearch: search, filterOption: false },
      })}
      {item('Anywhere', AutoComplete, { options: cities.map((value) => ({ value })) })}
      {item('Team', TreeSelect, {
        treeDefaultExpandAll: true,
        treeData: [{ title: 'Sales', value: 's', children: [{ title: 'Europe', value: 'e' }] }],
      })}
      <Checkbox
        checked={bind('Gift').value}
        onChange={bind('Gift', (event) => event.target.checked).onChange}
      >
        Gift
      </Checkbox>
      {item('Active', Switch)}
      {item(
        'Size',
        Radio.Group,
        { 'aria-label': 'Size', optionType: 'button', options: ['Small', 'Large'] },
        ofTarget,
      )}
      {item('View', Segmented, { 'aria-label': 'View', options: ['List', 'Map'] })}
      {item('Volume', Slider, { ariaLabelForHandle: 'Volume', step: 5 })}
      {date('Due', DatePicker)}
      {date('Masked', DatePicker, { format: { format: 'YYYY-MM-DD', type: 'mask' } })}
      {date('Starts', DatePicker, { showTime: true })}
      {item('Opens', TimePicker, { format: 'HH:mm', value: undefined }, (_, text) => text)}
    </>
  );
}

function InDialog(props) {
  const [open, setOpen] = useState(true);
  return (
    <Modal open={open} onCancel={() => setOpen(false)} destroyOnHidden>
      <Fields {...props} />
    </Modal>
  );
}

showForm(location.search ? InDialog : Fields, {
  Name: 'Old',
  City: 4,
  Stops: [4],
  Gift: false,
  Active: true,
  Size: 'Small',
  View: 'List',
  Volume: 10,
});
