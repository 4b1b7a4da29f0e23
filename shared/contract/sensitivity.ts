import { z } from 'zod';
import { AnyCluster, ClusterName, Entity, EntityRef, Time, type Method } from './common.ts';
import { EditResult } from './governance.ts';
import { Grade } from './lineage.ts';

/** With a tag, a member field: the entity may hold or read such data. */
export const CLEARED_PREFIX = 'cleared:';
/** With a tag, the field that holds why the tag ends at a dataset, a field or an application. */
export const STOPS_PREFIX = 'stops:';

const Text = z.string().nullable();

/** `indirect` only filters or sorts the destination, and `decided` is a person's word. */
export const StopKind = z.enum(['masked', 'dropped', 'indirect', 'decided']);
export type StopKind = z.infer<typeof StopKind>;

/** One step between two fields or datasets. */
export const Hop = z.object({
  from: Entity,
  to: Entity,
  via: Entity.nullable(),
  grade: Grade,
  source: z.string(),
  /** Why this step is only possible. */
  doubt: Text,
});
export type Hop = z.infer<typeof Hop>;

/** A hop on the way down from a tagged field. They come depth first. */
export const Onward = Hop.extend({
  depth: z.number(),
  /** This hop and all before it are certain. */
  certain: z.boolean(),
  stop: StopKind.nullable(),
  /** The person's, for a stop that was decided. */
  reason: Text,
  /** The destination is an open leak. */
  leaks: z.boolean(),
});
export type Onward = z.infer<typeof Onward>;

/** A tag on a field, or on a dataset where no field is known. */
export const Held = z.object({
  tag: z.string(),
  sensitive: z.boolean(),
  entity: Entity,
  /** Empty for the dataset as a whole. */
  path: z.string(),
  certain: z.boolean(),
  /** How it was put here, such as "in its schema". Empty if it is only inherited. */
  own: z.array(z.string()),
  /** From where it was put to here. Of a very long way, the end. */
  trail: z.array(Hop),
});
export type Held = z.infer<typeof Held>;

/** Surest first. `permitted` data is certainly there, and a grant lets the reader at it. */
export const CERTAINTIES = ['certain', 'permitted', 'possible'] as const;
export const Certainty = z.enum(CERTAINTIES);
export type Certainty = z.infer<typeof Certainty>;

export const LeakGroup = z.enum([...CERTAINTIES, 'accepted']);
export type LeakGroup = z.infer<typeof LeakGroup>;

export const groupOfLeak = ({ accepted, certainty }: Pick<Leak, 'accepted' | 'certainty'>): LeakGroup =>
  accepted ? 'accepted' : certainty;

/** Gravest first. */
export const LEAK_KINDS = ['environment', 'store', 'topic', 'reader'] as const;

export const Leak = z.object({
  /** It changes with the fields that leak, which opens an accepted leak again. */
  id: z.string(),
  cluster: ClusterName,
  kind: z.enum(LEAK_KINDS),
  certainty: Certainty,
  tag: z.string(),
  title: z.string(),
  text: z.string(),
  /** The dataset or the reader that is not cleared. */
  destination: Entity,
  /** The destination's. */
  owner: Text,
  environment: Text,
  /** The first of the fields and datasets that leak, of `total`. */
  places: z.array(Entity),
  total: z.number(),
  /** To the first place, and on to a reader. */
  trail: z.array(Hop),
  /** What could be cleared to close it, the narrowest first. */
  clearable: z.array(Entity),
  accepted: z.object({ reason: z.string(), by: z.string(), time: Time }).nullable(),
});
export type Leak = z.infer<typeof Leak>;

export const Reader = z.object({
  entity: Entity,
  owner: Text,
  /** The evidence that it reads. Null if it only may. */
  reads: Grade.nullable(),
  /** The principals or the role that a grant lets read. */
  grantedTo: z.array(z.string()),
  /** Why it is cleared for every sensitive tag here. Null if it is not. */
  cleared: Text,
});
export type Reader = z.infer<typeof Reader>;

export const SensitiveDataset = Entity.extend({
  owner: Text,
  environment: Text,
  tags: z.array(z.string()),
  /** Those among `tags` that it only possibly holds. */
  possibleTags: z.array(z.string()),
  fields: z.array(z.string()),
  /** Whether the tags were put here, came along the lineage, or both. */
  origin: z.enum(['own', 'inherited', 'both']),
  /** Open ones that end here or read from here, leaving out the possible. */
  leaks: z.number(),
});
export type SensitiveDataset = z.infer<typeof SensitiveDataset>;

export const isGuess = ({ tags, possibleTags }: SensitiveDataset): boolean =>
  tags.length === possibleTags.length;

/** A clearance or a stop. */
export const Ruling = z.object({
  kind: z.enum(['cleared', 'stops']),
  entity: Entity,
  tag: z.string(),
  reason: Text,
});
export type Ruling = z.infer<typeof Ruling>;

export const SensitivityDetail = z.object({
  /** With `cut`, it goes further than `onward` shows. */
  held: z.array(Held.extend({ onward: z.array(Onward), cut: z.boolean() })),
  /** Tags that come as far as this entity, and end. */
  stopped: z.array(Hop.extend({ tag: z.string(), stop: StopKind, reason: Text })),
  readers: z.array(Reader),
  /** Why those who may read it are not all among `readers`. */
  readersUnknown: Text,
  leaks: z.array(Leak),
  rulings: z.array(Ruling),
});
export type SensitivityDetail = z.infer<typeof SensitivityDetail>;

const Tag = z.string().trim().min(1, 'The tag is empty').max(100);
const ByTag = AnyCluster.extend({ tag: Tag.optional() });
const Reason = z.string().trim().min(1, 'Give a reason').max(2000).nullable();
const wait = z.boolean().default(true);

export const sensitivityMethods = {
  'sensitivity.list': { effect: 'read', input: ByTag, output: z.array(SensitiveDataset) },
  /** For a dataset or a field. */
  'sensitivity.get': {
    effect: 'read',
    input: EntityRef.extend({ tag: Tag.optional() }),
    output: SensitivityDetail,
  },
  'sensitivity.rulings': { effect: 'read', input: AnyCluster, output: z.array(Ruling) },
  /** The entity may also be a PostgreSQL role, as `role:STORE/NAME`. */
  'sensitivity.clear': {
    effect: 'local-write',
    input: EntityRef.extend({ tags: z.array(Tag).min(1), cleared: z.boolean().default(true), wait }),
    output: EditResult,
  },
  /** A null reason lets the tag pass again. */
  'sensitivity.stop': {
    effect: 'local-write',
    input: EntityRef.extend({ tag: Tag, reason: Reason, wait }),
    output: EditResult,
  },
  /** The gravest first. */
  'leaks.list': {
    effect: 'read',
    /** `query` is words. `limit` holds for each group, and without it the list is complete. */
    input: ByTag.extend({ query: z.string().max(1000).default(''), limit: z.int().min(1).optional() }),
    output: z.object({
      leaks: z.array(Leak),
      /** Of those that match. */
      counts: z.record(LeakGroup, z.number()),
      /** How many are sensitive. */
      datasets: z.number(),
      /** What the evidence does not cover. */
      limits: z.array(z.string()),
    }),
  },
  /** A null reason opens it again. */
  'leaks.accept': {
    effect: 'local-write',
    input: AnyCluster.extend({ leak: z.string().min(1), reason: Reason, wait }),
    output: EditResult,
  },
} as const satisfies Record<string, Method>;
