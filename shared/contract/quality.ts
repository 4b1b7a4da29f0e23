import type { Method } from './common.ts';

export const qualityMethods = {} as const satisfies Record<string, Method>;

export const qualityStreams = {} as const satisfies Record<string, Method>;
