import type { Method } from './common.ts';

export const destinationMethods = {} as const satisfies Record<string, Method>;

export const destinationStreams = {} as const satisfies Record<string, Method>;
