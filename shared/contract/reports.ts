import type { Method } from './common.ts';

export const reportMethods = {} as const satisfies Record<string, Method>;

export const reportStreams = {} as const satisfies Record<string, Method>;
