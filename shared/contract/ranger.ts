import type { Method } from './common.ts';

export const rangerMethods = {} as const satisfies Record<string, Method>;
