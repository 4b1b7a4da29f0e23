import type { Routes } from './routes.ts';

export const openLineageRoutes: Routes = () => {};
