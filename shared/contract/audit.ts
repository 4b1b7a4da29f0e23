import type { Method } from './common.ts';

export const auditMethods = {} as const satisfies Record<string, Method>;

export const auditStreams = {} as const satisfies Record<string, Method>;
