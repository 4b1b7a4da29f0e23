import type { Method } from './common.ts';

export const diagnosisMethods = {} as const satisfies Record<string, Method>;

export const diagnosisStreams = {} as const satisfies Record<string, Method>;
