import { observationKey } from '../evidence/observation.ts';
import type { GovernanceEvent } from '../governance/events.ts';
import type { Store } from '../store/store.ts';

export interface Said {
  id: string;
  subject: string;
  field: string;
  /** Undefined if it was erased, or the topic lacks it. */
  value: unknown;
}
export type Live = Pick<Said, 'id' | 'value'>;
/** `extras` is the rest of its `data`. */
export type Observed = Live & { time: string; extras: Record<string, unknown> };

/** What some records of the topic add to all that came before them. */
export class Layer {
  readonly live = new Map<string, Live[]>();
  readonly decisions = new Map<string, Said>();
  /** By record key. Null was retracted. */
  readonly observed = new Map<string, Observed | null>();
  readonly receipts = new Map<string, string>();

  get size(): number {
    return this.decisions.size + this.observed.size;
  }

  mergeInto(older: Layer): void {
    for (const [key, value] of this.live) older.live.set(key, value);
    for (const [key, value] of this.decisions) older.decisions.set(key, value);
    for (const [key, value] of this.observed) older.observed.set(key, value);
    for (const [key, value] of this.receipts) older.receipts.set(key, value);
  }
}

const valueOf = ({ value, redacted }: { value: string; redacted?: number }) =>
  redacted ? undefined : (JSON.parse(value) as unknown);

/** The workspace as the topic has it: the cache, under layers of the records that it has not applied yet. */
export class Frontier {
  readonly #store: Store;
  readonly #workspace: number;
  /** The newest first. Changes go into that one. */
  readonly #layers: [Layer, ...Layer[]];

  constructor(store: Store, workspace: number, layers: [Layer, ...Layer[]]) {
    this.#store = store;
    this.#workspace = workspace;
    this.#layers = layers;
  }

  live(subject: string, field: string): Live[] {
    const place = `${subject} ${field}`;
    return (
      this.#newest((layer) => layer.live.get(place)) ??
      this.#store
        .all<{ id: string; value: string; redacted: number }>(
          `SELECT id, value, redacted OR NOT on_topic AS redacted FROM decisions
           WHERE workspace = @workspace AND subject = @subject AND field = @field AND live = 1`,
          { workspace: this.#workspace, subject, field },
        )
        .map((row) => ({ id: row.id, value: valueOf(row) }))
    );
  }

  decision(id: string): Said | undefined {
    const recent = this.#newest((layer) => layer.decisions.get(id));
    if (recent) return recent;
    const row = this.#store.get<Said & { value: string; redacted: number }>(
      'SELECT id, subject, field, value, redacted FROM decisions WHERE workspace = @workspace AND id = @id AND on_topic',
      { workspace: this.#workspace, id },
    );
    return row && { ...row, value: valueOf(row) };
  }

  /** Whether a record that is no decision has this key, so that compaction would drop it for a new one. */
  holdsKey(key: string): boolean {
    const here = 'workspace = @workspace AND record_key = @key';
    return (
      Boolean(this.observed(key)) ||
      this.#store.count(
        `SELECT EXISTS (SELECT 1 FROM other_events WHERE ${here}) OR EXISTS (SELECT 1 FROM decisions WHERE ${here} AND on_topic)`,
        { workspace: this.#workspace, key: Buffer.from(key) },
      ) === 1
    );
  }

  observed(key: string): Observed | null {
    const recent = this.#newest((layer) => layer.observed.get(key));
    if (recent !== undefined) return recent;
    const row = this.#store.get<{ id: string; value: string; time: string; data: string }>(
      `SELECT record ->> 'id' AS id, value, time, record -> 'data' AS data FROM observations
       WHERE workspace = @workspace AND record_key = @key`,
      { workspace: this.#workspace, key: Buffer.from(key) },
    );
    return row ? { ...row, value: valueOf(row), extras: JSON.parse(row.data) as Observed['extras'] } : null;
  }

  /** The digest of the request that used this key. */
  receipt(key: string): string | undefined {
    return (
      this.#newest((layer) => layer.receipts.get(key)) ??
      this.#store.get<{ request: string }>(
        'SELECT request FROM receipts WHERE workspace = @workspace AND key = @key',
        {
          workspace: this.#workspace,
          key,
        },
      )?.request
    );
  }

  decide(said: Said, rivals: Live[]): void {
    this.#layers[0].decisions.set(said.id, said);
    this.#layers[0].live.set(`${said.subject} ${said.field}`, [...rivals, said]);
  }

  observe(key: string, observed: Observed | null): void {
    this.#layers[0].observed.set(key, observed);
  }

  acknowledge(key: string, request: string): void {
    this.#layers[0].receipts.set(key, request);
  }

  /** A tombstone. A decision under that key no longer has a value to compare with. */
  retract(key: string): void {
    this.observe(key, null);
    const gone = this.decision(key);
    if (gone)
      this.decide(
        { ...gone, value: undefined },
        this.live(gone.subject, gone.field).filter(({ id }) => id !== key),
      );
  }

  /** An event that someone else wrote. */
  receive(event: GovernanceEvent): void {
    if (event.receipt) this.acknowledge(event.receipt.key, event.receipt.request);
    if (event.kind === 'other') return;
    const { id, subject, field, value, time } = event;
    if (event.kind === 'observation') {
      const { data: extras } = JSON.parse(event.record) as { data: Observed['extras'] };
      return this.observe(observationKey(subject, field, event.source), { id, value, time, extras });
    }
    const rivals = this.live(subject, field).filter(
      (each) => each.id !== id && !event.supersedes.includes(each.id),
    );
    this.decide({ id, subject, field, value: event.redacted ? undefined : value }, rivals);
  }

  #newest<T>(look: (layer: Layer) => T | undefined): T | undefined {
    for (const layer of this.#layers) {
      const found = look(layer);
      if (found !== undefined) return found;
    }
    return undefined;
  }
}
