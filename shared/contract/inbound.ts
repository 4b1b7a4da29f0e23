import { z } from 'zod';
import { AnyCluster, ClusterName, Time, type Method } from './common.ts';
import { EditResult } from './governance.ts';
import { LensesApp, LineageEvent, LineageReceipt, AppReceipt, Warnings } from './inbound-bodies.ts';
import { Submitter } from './intake.ts';

const Text = z.string().nullable();

export const IncidentTable = z.object({
  /** As Monte Carlo names it. */
  name: z.string(),
  detail: Text,
  /** Null unless the config maps the name, or exactly one dataset has it. */
  entity: Text,
  match: z.enum(['mapped', 'name', 'ambiguous', 'none']),
  /** The datasets that fit equally well. With no match, those that share only the name's last part. */
  candidates: z.array(z.string()),
});
export type IncidentTable = z.infer<typeof IncidentTable>;

/** How an incident reaches an entity: from which of its tables, in how many steps, and whether only possibly. */
export const Bearing = z.object({ table: z.string(), distance: z.number(), possible: z.boolean() });
export type Bearing = z.infer<typeof Bearing>;

export const DataIncident = z.object({
  id: z.string(),
  cluster: ClusterName,
  title: z.string(),
  kind: Text,
  state: z.enum(['open', 'closed']),
  /** Monte Carlo's word, such as `investigating` or `fixed`, or else `closed_in_headwater`. */
  status: Text,
  severity: Text,
  assignee: Text,
  /** Only ever http or https. */
  url: Text,
  /** When the service first heard of it. */
  openedAt: Time,
  updatedAt: Time,
  tables: z.array(IncidentTable),
  /** How many entities are downstream. Null if it is closed, or none of its tables was placed. */
  downstream: z.number().nullable(),
  /** Null unless an entity was asked about. */
  bearing: Bearing.nullable(),
});
export type DataIncident = z.infer<typeof DataIncident>;

const NamedApp = z.object({ from: Submitter, name: z.string() });

/** Those for `headwater serve` return once Kafka has the events, and keep nothing if they fail. */
export const inboundMethods = {
  'inbound.registerApp': {
    effect: 'local-write',
    input: z.object({ from: Submitter, app: LensesApp, lists: z.enum(['add', 'update']).default('add') }),
    output: AppReceipt,
  },
  'inbound.removeApp': { effect: 'local-write', input: NamedApp, output: z.null() },
  'inbound.removeRunners': {
    effect: 'local-write',
    input: NamedApp.extend({ runners: z.array(z.string()) }),
    output: z.null(),
  },
  'inbound.openLineage': {
    effect: 'local-write',
    input: z.object({ from: Submitter, events: z.array(LineageEvent) }),
    output: LineageReceipt,
  },
  /** The secret that signed it tells whose it is. */
  'inbound.monteCarlo': {
    effect: 'local-write',
    input: z.object({ base64: z.string(), signature: z.string() }),
    output: z.object({ incident: z.string(), written: z.number(), warnings: Warnings }),
  },
  /** With an entity, those on it or upstream of it, the nearest first. */
  'dataIncidents.list': {
    effect: 'read',
    input: AnyCluster.extend({
      entity: z.string().min(1).optional(),
      state: z.enum(['open', 'all']).default('open'),
    }),
    output: z.array(DataIncident),
  },
  /** For the whole team, when Monte Carlo's own closing was lost. It changes nothing there. */
  'dataIncidents.close': {
    effect: 'local-write',
    input: AnyCluster.extend({ id: z.string().min(1), wait: z.boolean().default(true) }),
    output: EditResult,
  },
} as const satisfies Record<string, Method>;
