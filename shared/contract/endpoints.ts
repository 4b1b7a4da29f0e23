import type { Method } from './common.ts';

export const endpointMethods = {} as const satisfies Record<string, Method>;

export const endpointStreams = {} as const satisfies Record<string, Method>;
