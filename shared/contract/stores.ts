import type { Method } from './common.ts';

export const storeMethods = {} as const satisfies Record<string, Method>;

export const storeStreams = {} as const satisfies Record<string, Method>;
