import type { Method } from './common.ts';

export const transferMethods = {} as const satisfies Record<string, Method>;
