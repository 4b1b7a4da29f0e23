import type { Method } from './common.ts';

export const glossaryMethods = {} as const satisfies Record<string, Method>;
