import { z } from 'zod';
import { Found } from './catalog.ts';
import { AnyCluster, Time, type Method } from './common.ts';

/** Strongest first. */
export const GRADES = ['observed', 'declared', 'inferred', 'permitted'] as const;
export const Grade = z.enum(GRADES);
export type Grade = z.infer<typeof Grade>;

/** Short facts that explain one piece of evidence. `via` is the id of the application that a `feeds` edge runs through. */
export const EvidenceDetail = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]));
export type EvidenceDetail = z.infer<typeof EvidenceDetail>;

export const Evidence = z.object({
  source: z.string(),
  grade: Grade,
  firstSeen: Time,
  lastSeen: Time,
  /** The source still showed it at the last refresh. */
  current: z.boolean(),
  endedAt: Time.optional(),
  detail: EvidenceDetail.optional(),
});
export type Evidence = z.infer<typeof Evidence>;

/** An edge points the way the data flows: from a topic to the group that reads it. */
export const Edge = z.object({
  from: z.string(),
  to: z.string(),
  relation: z.string(),
  /** The strongest grade among its evidence. */
  grade: Grade,
  evidence: z.array(Evidence),
});
export type Edge = z.infer<typeof Edge>;

export const LineageNode = Found.extend({
  /** Steps from the focus, negative upstream. Null without a focus. */
  distance: z.number().nullable(),
  /** Every route to it runs through an application that merely has both an input and an output on it. */
  possible: z.boolean(),
});
export type LineageNode = z.infer<typeof LineageNode>;

export const Direction = z.enum(['both', 'upstream', 'downstream']);
export type Direction = z.infer<typeof Direction>;

export const Graph = z.object({
  focus: z.string().nullable(),
  nodes: z.array(LineageNode),
  edges: z.array(Edge),
  /** Nodes left out by `limit`. */
  omitted: z.number(),
});
export type Graph = z.infer<typeof Graph>;

export const lineageMethods = {
  'lineage.graph': {
    effect: 'read',
    input: AnyCluster.extend({
      /** The focus. Without one, the whole landscape. */
      entity: z.string().min(1).optional(),
      direction: Direction.default('both'),
      depth: z.int().min(1).optional(),
      limit: z.int().min(1).optional(),
    }),
    output: Graph,
  },
} as const satisfies Record<string, Method>;
