import type { Method } from './common.ts';

export const piiMethods = {} as const satisfies Record<string, Method>;

export const piiStreams = {} as const satisfies Record<string, Method>;
