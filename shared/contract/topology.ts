import type { Method } from './common.ts';

export const topologyMethods = {} as const satisfies Record<string, Method>;

export const topologyStreams = {} as const satisfies Record<string, Method>;
