import type { Method } from './common.ts';

export const messageMethods = {} as const satisfies Record<string, Method>;

export const messageStreams = {} as const satisfies Record<string, Method>;
