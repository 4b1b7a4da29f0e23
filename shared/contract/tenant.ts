// What a token may read. These shapes are the HTTP API's, so add to them but change nothing.
import { z } from 'zod';
import { ClusterName, Time, type Method } from './common.ts';
import { Direction, Grade } from './lineage.ts';

export const MAX_SEARCH_RESULTS = 25_000;

const Reader = z.object({ cluster: ClusterName, barredTags: z.array(z.string()) });
export type Reader = z.infer<typeof Reader>;

export const EntityName = z
  .string()
  .min(1)
  .max(2000)
  .describe("An id, a topic's name, `TOPIC#value.path`, or a name such as `app:billing`");

const Text = z.string().nullable();
const next = z.int().nullable().describe('The `offset` of the next page. Null on the last.');

export const Summary = z.object({
  id: z.string(),
  kind: z.string().describe('`topic`, `group`, `principal`, `field`, or the scheme of the id, such as `app`'),
  name: z.string(),
  visible: z.boolean().describe('False for what was written about, but that the last refresh did not see'),
  tags: z.array(z.string()),
  owner: Text,
  service: Text,
  description: Text,
  sla: Text,
  sensitivity: Text,
});
export type Summary = z.infer<typeof Summary>;

export const SearchPage = z.object({
  items: z.array(Summary),
  total: z.int(),
  truncated: z.boolean().describe('More than 25,000 match, and `total` counts only the first of them'),
  next,
});

export const EntityView = Summary.extend({
  fields: z.array(
    z.object({
      field: z.string(),
      value: z.unknown(),
      conflict: z.boolean().describe('People disagree, and this is the latest value'),
    }),
  ),
});

export const HistoryPage = z.object({
  items: z.array(
    z.object({
      id: z.string(),
      time: Time,
      source: z.string(),
      field: z.string(),
      value: z.unknown(),
      supersedes: z.array(z.string()),
      live: z.boolean().describe('Nothing supersedes it'),
      redacted: z.boolean().describe('Its value was erased'),
    }),
  ),
  total: z.int(),
  next,
});

export const LineageView = z.object({
  focus: z.string(),
  nodes: z.array(
    Summary.extend({
      distance: z.int().describe('Steps from the focus, negative upstream'),
      possible: z.boolean().describe('Reached only through an application that merely has both ends'),
    }),
  ),
  edges: z.array(
    z.object({
      from: z.string().describe('An edge points the way the data flows'),
      to: z.string(),
      relation: z.string(),
      grade: Grade,
      evidence: z.array(
        z.object({ source: z.string(), grade: Grade, firstSeen: Time, lastSeen: Time, current: z.boolean() }),
      ),
    }),
  ),
  omitted: z.int().describe('Nodes left out by `limit`'),
});

const Page = { offset: z.int().min(0), limit: z.int().min(1) };
const About = Reader.extend({ entity: EntityName });

/** Each sees one workspace, less what the reader is barred from. */
export const tenantMethods = {
  'tenant.search': {
    effect: 'read',
    input: Reader.extend({ query: z.string().max(1000), ...Page }),
    output: SearchPage,
  },
  'tenant.entity': { effect: 'read', input: About, output: EntityView },
  'tenant.history': { effect: 'read', input: About.extend(Page), output: HistoryPage },
  'tenant.lineage': {
    effect: 'read',
    input: About.extend({ direction: Direction, depth: z.int().min(1).optional(), limit: z.int().min(1) }),
    output: LineageView,
  },
} as const satisfies Record<string, Method>;
