// The applications where data enters the shop.
import * as fake from './fake.ts';
import { between, chance, customers, money, newId, pick, products } from './fake.ts';
import type { Application, Output } from './types.ts';

function newCart(now: Date) {
  const { id, name, email, phone, address } = pick(customers);
  const items = Array.from({ length: between(1, 3) }, () => {
    const { sku, name, price } = pick(products);
    return { sku, name, quantity: pick([1, 1, 1, 2, 3]), unitPrice: price };
  });
  return {
    cartId: newId('cart'),
    status: chance(0.75) ? 'submitted' : 'open',
    customer: { id, name, email, phone },
    shippingAddress: address,
    card: fake.pickCard(),
    items,
    currency: chance(0.02) ? 'XTS' : ({ US: 'USD', GB: 'GBP' }[address.country] ?? 'EUR'),
    updatedAt: now.toISOString(),
  };
}
export type Cart = ReturnType<typeof newCart>;

function cartRecords(now: Date): Output[] {
  const cart = newCart(now);
  const record = { topic: 'checkout.carts', key: cart.cartId, value: cart };
  return chance(0.2) ? [record, { ...record, value: null }] : [record];
}

function newClick(now: Date) {
  return {
    sessionId: `ses_${Math.floor(now.getTime() / 600_000).toString(36)}${between(10, 49)}`,
    customerId: chance(0.6) ? pick(customers).id : null,
    event: pick(['page_view', 'page_view', 'page_view', 'image_zoom', 'add_to_cart']),
    path: `/products/${pick(products).sku}`,
    ip: fake.ipAddress(),
    userAgent: pick(fake.USER_AGENTS),
    at: now.toISOString(),
  };
}
export type Click = ReturnType<typeof newClick>;

function clickRecords(now: Date): Output[] {
  const click = newClick(now);
  const records: Output[] = [{ topic: 'web.clickstream', key: click.sessionId, value: click }];
  if (click.event === 'page_view') {
    const status = chance(0.95) ? 200 : pick([304, 404, 503]);
    const line = `${click.ip} - - [${click.at}] "GET ${click.path} HTTP/2" ${status} ${between(900, 48_000)} "${click.userAgent}"`;
    records.push({ topic: 'web.access-log', key: null, value: line });
  }
  if (chance(0.1)) {
    const { sessionId, at } = click;
    const value = { sessionId, query: pick(products).name.toLowerCase(), results: between(0, 24), at };
    records.push({ topic: 'web.search-queries', key: sessionId, value });
  }
  return records;
}

export const storefront: Application = {
  user: 'storefront',
  clientId: 'storefront-web',
  writes: ['web.*', 'checkout.carts'],
  codec: 'LZ4',
  sources: [
    { everyMs: 2000, make: clickRecords },
    { everyMs: 6000, make: cartRecords },
  ],
};

type Customer = (typeof customers)[number];

const profileRecords = (customer: Customer, now: Date): Output[] => [
  {
    topic: 'customers.profiles',
    key: customer.id,
    value: { ...customer, tier: pick(['standard', 'standard', 'plus']), updatedAt: now.toISOString() },
  },
  {
    topic: 'customers.consents',
    key: customer.id,
    value: { customerId: customer.id, marketingEmail: chance(0.5), sms: chance(0.3), at: now.toISOString() },
  },
];

function profileChange(now: Date): Output[] {
  const records = profileRecords(pick(customers), now);
  const isErasure = chance(0.15);
  return isErasure ? records.map((record) => ({ ...record, value: null })) : records;
}

function loginRecords(now: Date): Output[] {
  const { id, email } = pick(customers);
  const value = {
    customerId: id,
    email,
    ip: fake.ipAddress(),
    succeeded: chance(0.92),
    at: now.toISOString(),
  };
  return [{ topic: 'customers.logins', key: id, value }];
}

export const accounts: Application = {
  user: 'accounts',
  clientId: 'accounts-api',
  writes: ['customers.*'],
  codec: 'GZIP',
  snapshot: (now) => customers.flatMap((customer) => profileRecords(customer, now)),
  sources: [
    { everyMs: 60_000, make: profileChange },
    { everyMs: 20_000, make: loginRecords },
  ],
};

const priceRecord = ({ sku, price }: (typeof products)[number], now: Date): Output => ({
  topic: 'catalog.prices',
  key: sku,
  value: {
    sku,
    price: money(price * pick([1, 1, 0.9, 0.75])),
    currency: 'EUR',
    validFrom: now.toISOString(),
  },
});

/** One record of about 4 MB. */
function indexSnapshot(now: Date): Output {
  const documents = Array.from({ length: 24_000 }, (_, index) => {
    const { sku, name, category, price } = pick(products);
    const variant = { size: pick(['S', 'M', 'L', 'XL']), colour: pick(['moss', 'slate', 'ember', 'sand']) };
    return {
      id: `${sku}-${index}`,
      name,
      category,
      price,
      variant,
      inStock: chance(0.8),
      rank: Math.random(),
    };
  });
  return {
    topic: 'search.index-snapshots',
    key: 'products',
    value: { builtAt: now.toISOString(), documents },
  };
}

export const catalog: Application = {
  user: 'catalog',
  clientId: 'catalog-publisher',
  writes: ['catalog.products', 'catalog.prices', 'search.index-snapshots'],
  snapshot: (now) => [
    ...products.flatMap((product) => [
      { topic: 'catalog.products', key: product.sku, value: { ...product, weightGrams: between(80, 2600) } },
      priceRecord(product, now),
    ]),
    indexSnapshot(now),
  ],
  sources: [{ everyMs: 45_000, make: (now) => [priceRecord(pick(products), now)] }],
};

function feedRecord(now: Date): Output {
  const supplier = pick(['northwind', 'contoso', 'fabrikam']);
  const offers = products.map(({ sku, price }) => ({
    sku,
    cost: money(price * 0.55),
    stock: between(0, 900),
  }));
  return {
    topic: 'catalog.supplier-feed',
    key: supplier,
    value: { supplier, offers, at: now.toISOString() },
  };
}

/** Tries to write about 11 KB a second, which is far over its quota. */
export const supplierImport: Application = {
  user: 'supplier-import',
  clientId: 'supplier-feed-importer',
  writes: ['catalog.supplier-feed'],
  noHistory: true,
  sources: [{ everyMs: 1000, make: (now) => Array.from({ length: 5 }, () => feedRecord(now)) }],
};
