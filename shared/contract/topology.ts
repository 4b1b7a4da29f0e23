import { z } from 'zod';
import { Contact } from './apps.ts';
import { AnyCluster, EntityRef, Time, type Method } from './common.ts';
import { Direction, Edge, LineageNode } from './lineage.ts';
import { DatasetType } from './stores.ts';

const Text = z.string().nullable();
/** Against the date that is compared with. */
const Change = z.enum(['added', 'removed']).nullable();

/** The gravest comes first. */
export const QUALITY_STATES = ['breach', 'unknown', 'stale', 'unchecked', 'ok'] as const;

/** The nearest comes first. */
export const INCIDENT_MARKS = ['here', 'upstream', 'possible'] as const;

export const GROUPINGS = ['none', 'team', 'tag', 'environment', 'cluster'] as const;
export type Grouping = (typeof GROUPINGS)[number];

export const TopologyNode = LineageNode.extend({
  environment: Text,
  /** Null where nothing could tell. Of a bundle, the worst of its members'. */
  health: z.enum(['ok', 'degraded']).nullable(),
  /** Of an application's or a group's reading. Null if it has none, or if it is unknown. */
  lag: z.number().nullable(),
  lagInOffsets: z.boolean(),
  change: Change,
  /** It does not match the filter, and is shown as the neighbour of one that does. */
  context: z.boolean(),
  /** Null without checks. A bundle has `breach` if a member has. */
  quality: z.enum(QUALITY_STATES).nullable(),
  /** The nearest open data incident: on it, upstream of it, or upstream by a route that is only possible. */
  incident: z.enum(INCIDENT_MARKS).nullable(),
  /** The sensitive tags that it certainly holds, its own or inherited, and those that it only possibly does. */
  holds: z.array(z.string()),
  mayHold: z.array(z.string()),
  /** The open, certain leaks that end here. */
  leaks: z.number(),
  /** It is in the personal view, or is a bundle of which a member is. */
  mine: z.boolean(),
  /** A node of kind `bundle` stands for this many. */
  members: z.number(),
  /** Of what a store's catalog has, since its id does not tell a view from a table. */
  datasetType: DatasetType.optional(),
});
export type TopologyNode = z.infer<typeof TopologyNode>;

/** One that ends at a bundle stands for `count` edges, has the weakest of their grades, and carries no evidence. */
export const TopologyEdge = Edge.extend({ count: z.number(), current: z.boolean(), change: Change });
export type TopologyEdge = z.infer<typeof TopologyEdge>;

export const Topology = z.object({
  focus: Text,
  nodes: z.array(TopologyNode),
  edges: z.array(TopologyEdge),
  /** Before bundling. */
  total: z.object({ nodes: z.number(), edges: z.number() }),
  /** The lightest edges between bundles, left out to keep the picture readable. */
  omittedEdges: z.number(),
  /** The earliest evidence. Against an earlier date everything looks new. */
  knownSince: Time.nullable(),
  /** What the filters can be set to. */
  choices: z.object({
    teams: z.array(z.string()),
    tags: z.array(z.string()),
    environments: z.array(z.string()),
  }),
});
export type Topology = z.infer<typeof Topology>;

export const TopologyView = AnyCluster.extend({
  entity: z.string().min(1).optional(),
  direction: Direction.default('both'),
  depth: z.int().min(1).optional(),
  team: z.string().optional(),
  tag: z.string().optional(),
  environment: z.string().optional(),
  /** Keeps what is in the personal view. */
  mine: z.boolean().default(false),
  groupBy: z.enum(GROUPINGS).default('none'),
  /** Bundles a landscape that is too large to draw. */
  collapse: z.boolean().default(true),
  /** The ids of the bundles to open. */
  expanded: z.array(z.string()).default([]),
  /** Marks what has come and gone since. */
  since: z.iso.datetime({ offset: true }).optional(),
  /** Also shows the edges that have ended. */
  past: z.boolean().default(false),
});
export type TopologyView = z.input<typeof TopologyView>;

export const Impact = z.object({
  focus: z.string(),
  /** Everything downstream, nearest first. */
  affected: z.array(TopologyNode),
  /** A null owner gathers what has none. */
  owners: z.array(
    z.object({ owner: Text, contact: Contact.nullable(), names: z.array(z.string()), possible: z.boolean() }),
  ),
});
export type Impact = z.infer<typeof Impact>;

export const topologyMethods = {
  /** Groups and principals that one application claims are drawn as that application. */
  'topology.graph': { effect: 'read', input: TopologyView, output: Topology },
  'topology.impact': { effect: 'read', input: EntityRef, output: Impact },
  'topology.render': {
    effect: 'read',
    input: TopologyView.extend({ format: z.enum(['svg', 'mermaid']) }),
    output: z.string(),
  },
  /** Saves a picture. The window makes a PNG from the SVG, and gives it as base64. */
  'topology.save': {
    effect: 'local-write',
    input: TopologyView.extend({
      file: z.string(),
      format: z.enum(['svg', 'mermaid', 'png']),
      png: z.base64().optional(),
    }),
    output: z.null(),
  },
} as const satisfies Record<string, Method>;
