import type { Method } from './common.ts';

export const tokenMethods = {} as const satisfies Record<string, Method>;
