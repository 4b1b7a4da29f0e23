import { z } from 'zod';

/** A config holds no secret, only where one is. Read it with `readSecret` at each use, so that it can be rotated. */
export const SecretPlace = z.union(
  [z.strictObject({ env: z.string().min(1) }), z.strictObject({ file: z.string().min(1) })],
  'A secret is not written here. Give { env: NAME } or { file: PATH }',
);
export type SecretPlace = z.infer<typeof SecretPlace>;

/** Names the connection, and so the workspace, that a part of the config is for. Needless with one. */
export const forCluster = { cluster: z.string().min(1).optional() };
