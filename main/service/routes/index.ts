import { eventRoutes } from './events.ts';
import { catalogRoutes } from './catalog.ts';
import { lensesRoutes } from './lenses.ts';
import { openLineageRoutes } from './openlineage.ts';
import { monteCarloRoutes } from './monte-carlo.ts';
import { destinationRoutes } from './destinations.ts';

export const ROUTES = [
  eventRoutes,
  catalogRoutes,
  lensesRoutes,
  openLineageRoutes,
  monteCarloRoutes,
  destinationRoutes,
];
