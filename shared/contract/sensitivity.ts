import type { Method } from './common.ts';

export const sensitivityMethods = {} as const satisfies Record<string, Method>;
