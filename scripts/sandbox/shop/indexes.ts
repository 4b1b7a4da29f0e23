import { customers, products } from './fake.ts';

const [keyword, text, date] = [{ type: 'keyword' }, { type: 'text' }, { type: 'date' }];
const searchable = { type: 'text', fields: { raw: keyword } };
const price = { type: 'float' };

interface Index {
  description: string;
  alias?: string;
  properties: object;
  documents: object[];
}

/** The shop's OpenSearch. */
export const indexes: Record<string, Index> = {
  'products-v2': {
    description: 'What the search box looks in',
    alias: 'products',
    properties: { sku: keyword, name: searchable, category: keyword, price },
    documents: products,
  },
  customers: {
    description: 'The help desk finds customers here',
    properties: {
      id: keyword,
      name: searchable,
      email: keyword,
      phone: keyword,
      dateOfBirth: date,
      address: { properties: { street: text, city: keyword, postcode: keyword, country: keyword } },
    },
    documents: customers,
  },
  orders: {
    description: 'Order history, for the account pages',
    properties: {
      orderId: keyword,
      customer: { properties: { id: keyword, email: keyword } },
      items: { type: 'nested', properties: { sku: keyword, name: text, category: keyword, price } },
    },
    documents: customers.slice(0, 40).map(({ id, email }, index) => ({
      orderId: `ord_${7000 + index}`,
      customer: { id, email },
      items: products.slice(index, index + 2),
    })),
  },
};
