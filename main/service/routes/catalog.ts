import type { Routes } from './routes.ts';

export const catalogRoutes: Routes = () => {};
