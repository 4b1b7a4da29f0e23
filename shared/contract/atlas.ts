import { z } from 'zod';
import type { Method } from './common.ts';

/** Which part of an Atlas stands for one cluster. */
export const atlasScopeKeys = {
  /** What follows the `@` of a qualified name: Atlas's `atlas.metadata.namespace`. */
  namespace: z
    .string()
    .trim()
    .regex(/^[^@\p{Cc}]{1,100}$/u, 'A namespace is one line of up to 100 characters, without @')
    .default('primary'),
  /** Where new terms go. */
  glossary: z
    .string()
    .trim()
    .regex(/^[^@.<>\p{Cc}]{1,100}$/u, "A glossary's name is one line without @ . < or >")
    .default('Headwater'),
  /** Patterns with `*` and `?`. With none, every topic. */
  topics: z.array(z.string().trim().min(1)).default([]),
};
export const AtlasScope = z.object(atlasScopeKeys);
export type AtlasScope = z.infer<typeof AtlasScope>;

export const atlasMethods = {} as const satisfies Record<string, Method>;

export const atlasStreams = {} as const satisfies Record<string, Method>;
