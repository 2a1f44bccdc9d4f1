import {
  ArrayField,
  BooleanField,
  BooleanInput,
  DataTable,
  DateField,
  Edit,
  List,
  ReferenceField,
  required,
  SelectInput,
  SimpleForm,
} from 'react-admin';

const statuses = ['ordered', 'delivered', 'cancelled'];
const filters = [<SelectInput key="status" source="status" choices={statuses} alwaysOn />];

const OrderList = () => (
  <List filters={filters} sort={{ field: 'date', order: 'DESC' }}>
    <DataTable>
      <DataTable.Col source="reference" />
      <DataTable.Col source="date" field={DateField} />
      <DataTable.Col source="status" />
      <DataTable.Col source="returned" field={BooleanField} />
      <DataTable.NumberCol source="total" options={{ style: 'currency', currency: 'USD' }} />
    </DataTable>
  </List>
);

const OrderEdit = () => (
  <Edit mutationMode="pessimistic">
    <SimpleForm>
      <SelectInput source="status" choices={statuses} validate={required()} />
      <BooleanInput source="returned" />
      <ArrayField source="basket">
        <DataTable bulkActionButtons={false} rowClick={false}>
          <DataTable.Col source="product_id">
            <ReferenceField source="product_id" reference="products" />
          </DataTable.Col>
          <DataTable.NumberCol source="quantity" />
        </DataTable>
      </ArrayField>
    </SimpleForm>
  </Edit>
);

export const orders = { list: OrderList, edit: OrderEdit, recordRepresentation: 'reference' };
