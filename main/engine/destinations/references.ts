// Between an event and the dead letter that refers to it.
import { hash } from 'node:crypto';
import type { Problem } from '../../../shared/problem.ts';
import { loadDecisions } from '../governance/decisions.ts';
import type { Store } from '../store/store.ts';
import type { Letter } from './letters.ts';
import { cachedRecord, isReplaced, toOutgoing, type Queued } from './outgoing.ts';
import { toReason } from './reports.ts';

/** A letter that the topic cannot take would hold its destination up. */
const MOST_KEY_BYTES = 1024;

const idOf = (...parts: string[]) => hash('sha256', parts.join('\n')).slice(0, 12);

/** The same event, or the same subject, always gives the same letter, so that a repeat adds none. */
export function letterFor(
  about: Queued | string,
  { reason, ...rest }: Pick<Letter, 'destination' | 'attempts' | 'failedAt'> & { reason: Problem },
): Letter {
  const common = { ...rest, reason: toReason(reason), replayAskedAt: null };
  if (typeof about === 'string') return { ...common, id: idOf(about), subject: about, event: null };
  const { kind, id, type, subject, appendedAt } = about;
  const offset = String(about.offset);
  const key = about.key && about.key.length <= MOST_KEY_BYTES ? about.key.toString('base64') : null;
  const event = { kind, id, type, offset, appendedAt, key };
  return { ...common, id: idOf(id, offset), subject, event };
}

/** What the cache now has of a letter's event. Null if nothing is left to send. */
export function eventOf(store: Store, workspace: number, { event, subject }: Letter): Queued | null {
  if (!event) return null;
  const key = event.key === null ? null : Buffer.from(event.key, 'base64');
  const place = { key, offset: BigInt(event.offset), timestampMs: BigInt(event.appendedAt) };
  if (event.kind === 'retraction') {
    const isSaidAgain = ['decisions', 'observations', 'other_events'].some((table) =>
      store.count(`SELECT count(*) FROM ${table} WHERE workspace = @workspace AND record_key = @key`, {
        workspace,
        key,
      }),
    );
    return isSaidAgain ? null : toOutgoing(store, workspace, { ...place, value: null });
  }
  const record = cachedRecord(store, workspace, { ...event, subject, key });
  return record === undefined ? null : toOutgoing(store, workspace, { ...place, value: Buffer.from(record) });
}

/** The decisions that have superseded a replayed one. Sent after it, they keep the last word right. */
export function successorsOf(store: Store, workspace: number, event: Queued): Queued[] {
  if (event.kind !== 'decision' || !isReplaced(store, workspace, event)) return [];
  const { subject, field, offset, appendedAt } = event;
  const standing = 'subject = @subject AND field = @field AND live ORDER BY time, id';
  const place = { key: null, offset, timestampMs: BigInt(appendedAt) };
  return loadDecisions(store, workspace, standing, { subject, field }).flatMap(
    ({ record }) => toOutgoing(store, workspace, { ...place, value: Buffer.from(record) }) ?? [],
  );
}
