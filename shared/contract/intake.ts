import type { Method } from './common.ts';

export const intakeMethods = {} as const satisfies Record<string, Method>;
