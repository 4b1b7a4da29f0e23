import type { Routes } from './routes.ts';

export const destinationRoutes: Routes = () => {};
