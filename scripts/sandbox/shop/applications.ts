import { analytics, ledgerSink, notifications, orderTracker, recommendations } from './downstream.ts';
import { accounts, catalog, storefront, supplierImport } from './front.ts';
import { checkout, fraud, inventory, payments, shipping } from './orders.ts';
import type { Application } from './types.ts';

export const applications: Application[] = [
  storefront,
  accounts,
  catalog,
  supplierImport,
  checkout,
  payments,
  fraud,
  inventory,
  shipping,
  orderTracker,
  notifications,
  analytics,
  ledgerSink,
  recommendations,
];
