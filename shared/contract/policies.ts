import type { Method } from './common.ts';

export const policyMethods = {} as const satisfies Record<string, Method>;

export const policyStreams = {} as const satisfies Record<string, Method>;
