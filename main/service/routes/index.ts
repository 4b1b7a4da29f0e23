import { eventRoutes } from './events.ts';
import { catalogRoutes } from './catalog.ts';
import { tokenRoutes } from './tokens.ts';
import { lensesRoutes } from './lenses.ts';
import { openLineageRoutes } from './openlineage.ts';
import { monteCarloRoutes } from './monte-carlo.ts';
import { destinationRoutes } from './destinations.ts';

export const ROUTES = [
  eventRoutes,
  catalogRoutes,
  tokenRoutes,
  lensesRoutes,
  openLineageRoutes,
  monteCarloRoutes,
  destinationRoutes,
];
