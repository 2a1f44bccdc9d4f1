// A stand-in for your API. Its data is generated afresh at each page load.
import generateData from 'data-generator-retail';
import fakeRestProvider from 'ra-data-fakerest';
import { HttpError, withLifecycleCallbacks } from 'react-admin';

const { products, categories, orders } = generateData();

export const dataProvider = withLifecycleCallbacks(
  fakeRestProvider({ products, categories, orders }, false, 50),
  [
    {
      resource: 'products',
      async beforeSave(product) {
        for (const field of ['price', 'stock']) {
          if (field in product && !(typeof product[field] === 'number' && product[field] >= 0))
            throw new HttpError(`The ${field} must be a number from 0 up.`, 422);
        }
        return product;
      },
    },
  ],
);
