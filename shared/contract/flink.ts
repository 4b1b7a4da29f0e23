import type { Method } from './common.ts';

export const flinkMethods = {} as const satisfies Record<string, Method>;
