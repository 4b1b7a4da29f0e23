import type { Method } from './common.ts';

export const personalMethods = {} as const satisfies Record<string, Method>;
