import type { Method } from './common.ts';

export const flowMethods = {} as const satisfies Record<string, Method>;

export const flowStreams = {} as const satisfies Record<string, Method>;
