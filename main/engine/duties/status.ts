// What the service says of itself and of its findings. Each record replaces the last with its id, and none is trusted.
import { hash } from 'node:crypto';
import { z } from 'zod';
import { LOG_KINDS } from '../../../shared/contract/audit.ts';
import { AlertKind } from '../../../shared/contract/alerts.ts';
import { EntityState } from '../../../shared/contract/policies.ts';
import { encodeName } from '../../../shared/ids.ts';
import type { Store } from '../store/store.ts';

export const STATUS_TYPE = 'headwater.service.status.v1';

const text = (most: number) => z.string().transform((given) => given.slice(0, most));
const [Name, Sentence] = [text(600), text(1000)];
const Moment = z.iso.datetime().transform((time) => new Date(time).toISOString());
const Count = z.int().min(0);
const few = <Item>(item: z.ZodType<Item>, most: number) =>
  z.array(item).transform((all) => all.slice(0, most));
const Cause = z.object({ message: Sentence, remedy: Sentence });

/** Who says so, and as the holder of which duty. */
export const Speaker = z.object({ instance: Name, group: Name });
export type Speaker = z.infer<typeof Speaker>;

const SHAPES = {
  instance: z.object({
    name: Name,
    version: text(50),
    startedAt: Moment,
    stopped: z.boolean(),
    everyMs: z.number().min(1000).max(900_000),
    duties: few(
      z.object({
        group: Name,
        label: Name,
        shared: z.boolean(),
        partitions: few(Count, 1000),
        failing: z.boolean(),
      }),
      300,
    ),
    problems: few(Cause.extend({ since: Moment, about: Name, current: z.boolean() }), 20),
  }),
  health: Speaker.extend({ url: text(4000), state: z.enum(['up', 'failing', 'silent']), reason: Sentence }),
  incident: Speaker.extend({
    incident: Name,
    rule: Name,
    kind: AlertKind,
    name: Name,
    entity: text(2000).nullable(),
    title: Sentence,
    detail: Sentence,
    since: Moment,
    openedAt: Moment,
    state: z.enum(['firing', 'recovering', 'unknown']),
    unknownWhy: Sentence.nullable(),
  }),
  denial: z.object({
    instance: Name,
    principal: Name,
    operation: Name,
    resourceType: Name,
    resource: Name,
    source: z.enum(LOG_KINDS),
    host: Name.nullable(),
    clientId: Name.nullable(),
    count: Count,
    firstSeen: Moment,
    lastSeen: Moment,
    /** The last offset of the log's partition that `count` includes. */
    through: z.string().regex(/^\d{1,19}$/),
  }),
  policy: Speaker.extend({
    policy: Name,
    digest: Name,
    /** Why it does not run. */
    stopped: Cause.nullable(),
    problem: Cause.nullable(),
    automatic: z.boolean(),
    lastRun: Moment.nullable(),
    tagged: Count,
    outside: Count,
    failing: Count,
    made: Count,
    pending: few(Name, 10),
    entities: few(z.object({ id: Name, state: EntityState, detail: Name.nullable() }), 50),
    log: few(
      z.object({
        time: Moment,
        level: z.enum(['info', 'change', 'error']),
        entity: Name.nullable(),
        text: Name,
        change: Name.nullable(),
      }),
      30,
    ),
  }),
  made: z.object({ text: z.string() }),
};

export type StatusKind = keyof typeof SHAPES;
export type Said<Kind extends StatusKind> = z.output<(typeof SHAPES)[Kind]>;

export interface Stored<Data> {
  id: string;
  /** Another program may have written it under a key that is not its id. */
  key: Buffer | null;
  time: string;
  data: Data;
}
export type Status<Kind extends StatusKind> = Stored<Said<Kind>>;

export const shortDigest = (...parts: unknown[]): string =>
  hash('sha256', JSON.stringify(parts)).slice(0, 24);

export const statusId = (kind: StatusKind, ...parts: string[]): string =>
  ['service', kind, ...parts.map(encodeName)].join('/');

/** As a reader will see it: with long texts and lists cut. */
export const asRead = <Kind extends StatusKind>(
  kind: Kind,
  data: z.input<(typeof SHAPES)[Kind]>,
): Said<Kind> => SHAPES[kind].parse(data) as Said<Kind>;

/** The events whose ids start so, and which have this shape. */
export function readEvents<Shape>(
  store: Store,
  workspace: number | null,
  prefix: string,
  shape: z.ZodType<Shape>,
) {
  return store
    .all<{ id: string; key: Buffer | null; record: string }>(
      `SELECT id, record_key AS key, record FROM other_events
       WHERE workspace = @workspace AND id >= @prefix AND id < @prefix || char(1114111) ORDER BY id`,
      { workspace, prefix },
    )
    .flatMap(({ record, ...row }) => {
      const { data: event } = shape.safeParse(JSON.parse(record));
      return event ? { ...row, event } : [];
    });
}

const ENVELOPES = new Map(
  Object.entries(SHAPES).map(([kind, data]) => [
    kind,
    z.object({ type: z.literal(STATUS_TYPE), time: Moment, data }),
  ]),
);

/** `under` is the first parts of their ids. */
export function readStatuses<Kind extends StatusKind>(
  store: Store,
  workspace: number | null,
  kind: Kind,
  ...under: string[]
): Status<Kind>[] {
  const envelope = ENVELOPES.get(kind) as z.ZodType<{ time: string; data: unknown }>;
  return readEvents(store, workspace, `${statusId(kind, ...under)}/`, envelope).map(({ id, key, event }) => ({
    id,
    key,
    time: event.time,
    data: event.data as Said<Kind>,
  }));
}
