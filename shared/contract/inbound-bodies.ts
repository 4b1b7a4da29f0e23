// The bodies of other products' APIs, which the service takes as they are.
import { z } from 'zod';

const Text = z.string().nullish();
const list = <Item extends z.ZodType>(item: Item) => z.array(item).nullish();
const Names = list(z.string());
const Datasets = list(
  z.union(
    [z.looseObject({ name: z.string() }), z.string()],
    'Give a topic\'s name or a dataset\'s id, as in {"name": "orders"}',
  ),
);

export const Warnings = z.array(z.object({ message: z.string(), remedy: z.string() }));
export type Warnings = z.infer<typeof Warnings>;

/** Lenses' external application. The claims and the environment are Headwater's own. */
export const LensesApp = z.looseObject({
  name: z.string().min(1),
  metadata: z.looseObject({
    version: z.union([z.string(), z.number()], 'Give it as text').nullish(),
    description: Text,
    owner: Text,
    appType: Text,
    deployment: Text,
    environment: Text,
    tags: Names,
  }),
  input: Datasets,
  output: Datasets,
  runners: list(
    z.looseObject({
      url: z.string().describe('Of its health check'),
      name: Text,
      healthCheckInterval: z
        .union([z.number(), z.string()], 'Give a number, or text such as 30s')
        .nullish()
        .describe('Milliseconds. A number below 1,000 is seconds.'),
    }),
  ),
  clientIds: Names.describe('A name that ends in * is a prefix'),
  groups: Names,
  principals: Names,
  transactionalIds: Names,
});
export type LensesApp = z.infer<typeof LensesApp>;

export const AppReceipt = z.object({
  id: z.string(),
  name: z.string(),
  outcome: z.enum(['new', 'changed', 'unchanged']),
  warnings: Warnings,
});
export type AppReceipt = z.infer<typeof AppReceipt>;

export const MAX_LINEAGE_EVENTS = 1000;

const Named = z.looseObject({
  namespace: z.string().max(2000),
  name: z.string(),
  facets: z.record(z.string(), z.unknown()).nullish(),
});

/** A run, job or dataset event. */
export const LineageEvent = z
  .looseObject({
    eventTime: z.string().describe('RFC 3339. One without a zone is in UTC.'),
    eventType: Text,
    producer: Text,
    run: z.looseObject({ runId: z.string().min(1).max(200) }).nullish(),
    job: Named.nullish(),
    inputs: list(Named),
    outputs: list(Named),
    dataset: Named.nullish(),
  })
  .refine(({ job, dataset }) => job ?? dataset, {
    path: ['job'],
    message: 'An event has a job or a dataset',
  });
export type LineageEvent = z.infer<typeof LineageEvent>;

/** OpenLineage's answer to a batch, with what Headwater made of it. */
export const LineageReceipt = z.object({
  status: z.enum(['success', 'partial_success']),
  summary: z.object({ received: z.number(), successful: z.number(), failed: z.number() }),
  failed_events: z.array(z.object({ index: z.number(), reason: z.string(), retriable: z.boolean() })),
  written: z.number().describe('Governance events. What is known already writes none.'),
  ignored: z.number().describe("Events of Headwater's own export"),
  warnings: Warnings.describe('What could not be placed'),
});
export type LineageReceipt = z.infer<typeof LineageReceipt>;
