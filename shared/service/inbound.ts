import { z } from 'zod';
import { canonicalId } from '../ids.ts';
import { forCluster, SecretPlace } from './common.ts';

const EntityId = z
  .string()
  .transform(canonicalId)
  .pipe(z.string('Give an id, such as postgres://shop/shop.public.orders'));

const MonteCarlo = z.strictObject({
  ...forCluster,
  /** Part of its incidents' ids. */
  name: z
    .string()
    .regex(/^[\w.-]{1,64}$/, 'A name has up to 64 letters, digits, dots, dashes and underscores')
    .default('monte-carlo'),
  /** The webhook's signing secret, which also tells whose a request is. */
  secret: SecretPlace,
  /** From a table's name in Monte Carlo to the entity that it is. */
  tables: z.record(z.string(), EntityId).default({}),
});
export type MonteCarloSettings = z.infer<typeof MonteCarlo>;

const OpenLineage = z.strictObject({
  ...forCluster,
  /** From a namespace, such as kafka://kafka-prod:9092, to the name of a connection or a store. */
  namespaces: z.record(
    z.string().regex(/^(kafka|\w+:\/\/[^/]+)$/, 'A namespace is written like kafka://HOST:PORT'),
    z.string().min(1),
  ),
});

/** One entry may be written without a list. */
const oneOrMany = <Entry extends z.ZodType>(entry: Entry) =>
  z.preprocess((given) => (Array.isArray(given) ? given : [given]), z.array(entry)).default([]);

export const inboundSettings = { monteCarlo: oneOrMany(MonteCarlo), openLineage: oneOrMany(OpenLineage) };
