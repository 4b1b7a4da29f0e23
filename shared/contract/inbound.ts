import type { Method } from './common.ts';

export const inboundMethods = {} as const satisfies Record<string, Method>;
