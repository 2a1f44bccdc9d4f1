import { DataTable, Edit, List, ReferenceManyCount, required, SimpleForm, TextInput } from 'react-admin';

const CategoryList = () => (
  <List perPage={25}>
    <DataTable bulkActionButtons={false}>
      <DataTable.Col source="name" />
      <DataTable.Col label="Products">
        <ReferenceManyCount reference="products" target="category_id" />
      </DataTable.Col>
    </DataTable>
  </List>
);

const CategoryEdit = () => (
  <Edit mutationMode="pessimistic">
    <SimpleForm>
      <TextInput source="name" validate={required()} />
    </SimpleForm>
  </Edit>
);

export const categories = { list: CategoryList, edit: CategoryEdit };
