import type { Method } from './common.ts';

export const atlasMethods = {} as const satisfies Record<string, Method>;

export const atlasStreams = {} as const satisfies Record<string, Method>;
