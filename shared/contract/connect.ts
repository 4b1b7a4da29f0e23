import type { Method } from './common.ts';

export const connectMethods = {} as const satisfies Record<string, Method>;

export const connectStreams = {} as const satisfies Record<string, Method>;
