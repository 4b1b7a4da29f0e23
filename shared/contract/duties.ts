import type { Method } from './common.ts';

export const dutyMethods = {} as const satisfies Record<string, Method>;
