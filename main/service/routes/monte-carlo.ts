import type { Routes } from './routes.ts';

export const monteCarloRoutes: Routes = () => {};
