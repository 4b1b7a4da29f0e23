import type { Method } from './common.ts';

export const documentMethods = {} as const satisfies Record<string, Method>;

export const documentStreams = {} as const satisfies Record<string, Method>;
