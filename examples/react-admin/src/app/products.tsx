import {
  AutocompleteInput,
  Create,
  DataTable,
  Edit,
  List,
  minValue,
  NumberInput,
  ReferenceField,
  ReferenceInput,
  required,
  SearchInput,
  SelectInput,
  SimpleForm,
  TextInput,
} from 'react-admin';

const filters = [
  <SearchInput key="q" source="q" alwaysOn />,
  <ReferenceInput key="category" source="category_id" reference="categories" alwaysOn>
    <SelectInput />
  </ReferenceInput>,
];

const ProductList = () => (
  <List filters={filters}>
    <DataTable>
      <DataTable.Col source="reference" />
      <DataTable.Col source="category_id">
        <ReferenceField source="category_id" reference="categories" />
      </DataTable.Col>
      <DataTable.NumberCol source="price" options={{ style: 'currency', currency: 'USD' }} />
      <DataTable.NumberCol source="stock" />
      <DataTable.NumberCol source="sales" />
    </DataTable>
  </List>
);

const ProductForm = () => (
  <SimpleForm warnWhenUnsavedChanges>
    <TextInput source="reference" validate={required()} />
    <ReferenceInput source="category_id" reference="categories">
      <AutocompleteInput validate={required()} />
    </ReferenceInput>
    <NumberInput source="price" validate={[required(), minValue(0)]} />
    <NumberInput source="stock" validate={[required(), minValue(0)]} />
    <TextInput source="description" multiline />
  </SimpleForm>
);

const ProductEdit = () => (
  <Edit mutationMode="pessimistic">
    <ProductForm />
  </Edit>
);

const ProductCreate = () => (
  <Create redirect="list" transform={(product) => ({ ...product, sales: 0 })}>
    <ProductForm />
  </Create>
);

export const products = {
  list: ProductList,
  edit: ProductEdit,
  create: ProductCreate,
  recordRepresentation: 'reference',
};
