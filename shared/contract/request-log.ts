import type { Method } from './common.ts';

export const requestLogMethods = {} as const satisfies Record<string, Method>;

export const requestLogStreams = {} as const satisfies Record<string, Method>;
