import { sourceNameOf } from '../evidence/observation.ts';
import { isRule, reassign } from '../glossary/rule-values.ts';
import type { Store } from '../store/store.ts';
import { deriveAnnotations } from './annotations.ts';
import { decisionById, loadDecisions, type StoredDecision } from './decisions.ts';
import { deriveSubject, markLive } from './derive.ts';
import type { DecisionEvent, GovernanceEvent, ObservationEvent } from './events.ts';

type Place = { subject: string; field: string };

/** The one way to change a workspace's events. It exists only inside a transaction. */
class Ledger {
  readonly #store: Store;
  readonly #workspace: number;
  readonly #touched = new Map<string, Set<string>>();
  readonly #tangled = new Map<string, Place>();
  #purged = false;
  #repaired = false;

  constructor(store: Store, workspace: number) {
    this.#store = store;
    this.#workspace = workspace;
  }

  /** Whether a value is still to be scrubbed from the file, or erased again on the topic. */
  get hasErased(): boolean {
    return this.#purged || this.#repaired;
  }

  /** A decision or an erasure made here, with its outbox row. */
  decide(decision: DecisionEvent, via: number): void {
    this.#put(decision, null, decisionById(this.#store, this.#workspace, decision.id));
    this.enqueue(decision.id, via);
  }

  /** The row is new even if one was waiting, so that the acknowledgement of an older version cannot remove it. */
  enqueue(decision: string, via: number): void {
    this.#run(
      'INSERT OR REPLACE INTO outbox (workspace, decision, via) VALUES (@workspace, @decision, @via)',
      { decision, via },
    );
  }

  /** An event read from the topic. `repairVia` is the connection through which an erasure may be written again. */
  receive(event: GovernanceEvent, key: Buffer | null, repairVia: number | null): void {
    if (event.receipt)
      this.#run('INSERT OR IGNORE INTO receipts VALUES (@workspace, @key, @request)', event.receipt);
    if (event.kind === 'observation') return this.#observe(event, key);
    if (event.kind === 'other') {
      const { id, type, record } = event;
      return this.#run('INSERT OR REPLACE INTO other_events VALUES (@workspace, @id, @type, @key, @record)', {
        id,
        type,
        key,
        record,
      });
    }
    const known = decisionById(this.#store, this.#workspace, event.id);
    if (known?.redacted && !event.redacted) {
      // Compaction would keep this copy, unless the erasure follows it under the same key.
      this.#run('UPDATE decisions SET record_key = @key WHERE workspace = @workspace AND id = @id', {
        key,
        id: event.id,
      });
      if (repairVia !== null) this.enqueue(event.id, repairVia);
      this.#repaired = true;
      return;
    }
    this.#put(event, key ?? Buffer.alloc(0), known);
    if (known)
      this.#run('DELETE FROM outbox WHERE workspace = @workspace AND decision = @id', { id: event.id });
  }

  /** A tombstone. Compaction will hide the key's record from new readers, so this one forgets it too. */
  retract(key: Buffer): void {
    const where = 'workspace = @workspace AND record_key = @key';
    for (const decision of loadDecisions(this.#store, this.#workspace, 'record_key = @key AND NOT redacted', {
      key,
    })) {
      this.#remove(decision);
      this.#run('DELETE FROM outbox WHERE workspace = @workspace AND decision = @id', { id: decision.id });
      this.#purged = true;
    }
    this.#run(`DELETE FROM decisions WHERE ${where} AND NOT redacted`, { key });
    this.#run(`DELETE FROM other_events WHERE ${where}`, { key });
    const retracted = this.#store.all<Place & { source: string }>(
      `DELETE FROM observations WHERE ${where} RETURNING subject, field, source`,
      { workspace: this.#workspace, key },
    );
    for (const place of retracted) {
      this.touch(place);
      // One that is due was seen again since.
      this.#run(
        `DELETE FROM sightings WHERE workspace = @workspace AND subject = @subject AND field = @field
           AND source = @source AND shared AND due = 0`,
        { ...place, source: sourceNameOf(place.source) },
      );
    }
  }

  /** The topic is gone. Decisions stay, marked as missing from it; observations will be made again. */
  forgetTopic(): void {
    this.#run('UPDATE decisions SET on_topic = 0 WHERE workspace = @workspace');
    this.#run('DELETE FROM workspace_offsets WHERE workspace = @workspace');
    this.#run('DELETE FROM set_aside WHERE workspace = @workspace');
    this.#run('DELETE FROM receipts WHERE workspace = @workspace');
    this.#run('UPDATE sightings SET due = due + 1 WHERE workspace = @workspace AND shared');
    this.#store
      .all<Place>('DELETE FROM observations WHERE workspace = @workspace RETURNING subject, field', {
        workspace: this.#workspace,
      })
      .forEach((place) => this.touch(place));
  }

  finish(): void {
    const rulesChanged = [...this.#touched.keys()].some(isRule);
    this.#deriveTouched();
    if (rulesChanged) for (const place of reassign(this.#store, this.#workspace, false)) this.touch(place);
    this.#deriveTouched();
    if (!this.#purged) return;
    // FTS5 only marks a deleted entry, and its terms would stay in the index.
    this.#store.run("INSERT INTO annotation_search (annotation_search) VALUES ('rebuild')");
    this.#run('UPDATE workspaces SET scrub_due = 1 WHERE id = @workspace');
  }

  #deriveTouched(): void {
    for (const { subject, field } of this.#tangled.values())
      markLive(this.#store, this.#workspace, subject, field);
    const shown = [...this.#touched].flatMap(([subject, fields]) =>
      deriveSubject(this.#store, this.#workspace, subject, fields),
    );
    deriveAnnotations(this.#store, this.#workspace, new Set(shown));
    this.#touched.clear();
    this.#tangled.clear();
  }

  /** With a key, the decision was read from the topic. */
  #put(decision: DecisionEvent, key: Buffer | null, replaced: StoredDecision | undefined): void {
    const { id, subject, field, time, source, record, redacted, supersedes } = decision;
    const [store, workspace] = [this.#store, this.#workspace];
    store.run(
      `INSERT INTO decisions (workspace, id, subject, field, value, supersedes, time, source, redacted, live, on_topic, record_key, record)
       VALUES (@workspace, @id, @subject, @field, @value, @supersedes, @time, @source, @redacted, 1, @key NOT NULL, @key, @record)
       ON CONFLICT DO UPDATE SET subject = @subject, field = @field, value = @value, supersedes = @supersedes, time = @time,
         source = @source, redacted = @redacted, on_topic = @key NOT NULL, record_key = coalesce(@key, record_key), record = @record`,
      {
        workspace,
        id,
        subject,
        field,
        time,
        source,
        record,
        key,
        value: JSON.stringify(decision.value),
        supersedes: JSON.stringify(supersedes),
        redacted: Number(redacted),
      },
    );
    this.touch(decision);
    if (replaced?.record === record) return;
    if (replaced) this.#remove(replaced);
    if (replaced && redacted && !replaced.redacted) this.#purged = true;

    for (const older of supersedes) {
      const found = store.run(
        'UPDATE decisions SET live = 0 WHERE workspace = @workspace AND id = @older AND +subject = @subject AND field = @field',
        { workspace, older, subject, field },
      );
      if (found === 0 || older === id) this.#await(older);
    }
    const isAwaited = store.get('SELECT 1 FROM awaited_decisions WHERE workspace = @workspace AND id = @id', {
      workspace,
      id,
    });
    if (isAwaited) this.#tangle(decision);
  }

  #remove(decision: StoredDecision): void {
    this.#await(decision.id);
    this.#tangle(decision);
  }

  #await(id: string): void {
    this.#run('INSERT OR IGNORE INTO awaited_decisions VALUES (@workspace, @id)', { id });
  }

  /** Its decisions did not simply follow one another, so the whole history must be read. */
  #tangle(place: Place): void {
    this.#tangled.set(`${place.subject} ${place.field}`, place);
    this.touch(place);
  }

  #observe({ subject, field, source, value, time, record }: ObservationEvent, key: Buffer | null): void {
    this.touch({ subject, field });
    this.#run(
      'INSERT OR REPLACE INTO observations VALUES (@workspace, @subject, @field, @source, @value, @time, @key, @record)',
      {
        subject,
        field,
        source,
        value: JSON.stringify(value),
        time,
        key,
        record,
      },
    );
  }

  /** Its current value is derived again when the transaction ends. */
  touch({ subject, field }: Place): void {
    this.#touched.set(subject, (this.#touched.get(subject) ?? new Set<string>()).add(field));
  }

  #run(sql: string, params: Parameters<Store['run']>[1] = {}): void {
    this.#store.run(sql, { ...params, workspace: this.#workspace });
  }
}

export type { Ledger };

/**
 * For a caller that holds a transaction, and lets a failure end it. Within a nested one, each statement takes
 * longer the more has been written, which makes thousands of edits take seconds.
 */
export function continueLedger<T>(store: Store, workspace: number, write: (ledger: Ledger) => T): T {
  const ledger = new Ledger(store, workspace);
  const result = write(ledger);
  ledger.finish();
  return result;
}

/** Events, outbox rows, current values and the search index change together or not at all. */
export const writeLedger = <T>(store: Store, workspace: number, write: (ledger: Ledger) => T): T =>
  store.transaction(() => continueLedger(store, workspace, write));

/** Removes the last traces of erased values. The flag outlives a crash, so a scrub is never skipped. */
export function scrubIfDue(store: Store): void {
  if (store.count('SELECT count(*) FROM workspaces WHERE scrub_due') > 0 && store.scrub()) {
    store.run('UPDATE workspaces SET scrub_due = 0');
  }
}
