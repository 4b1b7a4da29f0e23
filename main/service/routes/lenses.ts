import type { Routes } from './routes.ts';

export const lensesRoutes: Routes = () => {};
