import { z } from 'zod';
import { PiiKind, type PiiFinding } from '../../../shared/contract/pii.ts';
import { authorOf, kafkaId, parseId } from '../../../shared/ids.ts';
import { FINDING_PREFIX, REVIEW_PREFIX } from '../../../shared/metadata/pii.ts';
import { toMetadata } from '../catalog/entities.ts';
import type { Connection } from '../clusters/connections.ts';
import { readFacts, type Fact } from '../evidence/facts.ts';
import { loadDecisions } from '../governance/decisions.ts';
import { displayTime } from '../governance/events.ts';
import { resolveField } from '../governance/resolve.ts';
import type { Store } from '../store/store.ts';
import { goneSince } from './gone.ts';

const MAX_REASON_CHARS = 500;
const NO_LONGER_SEEN = 'No scan shows it now.';

/** Any program may write a finding, and `true` is enough. */
const Observed = z
  .object({
    confidence: z.number().min(0).max(1).nullable().catch(null),
    reason: z.string().transform((text) => text.slice(0, MAX_REASON_CHARS)),
  })
  .catch({ confidence: null, reason: 'Its source gave no reason.' });
const Verdict = z.enum(['accepted', 'rejected', 'open']).catch('open');

export const BY_SERVICE = { by: 'the service' };

export const isByService = (fact: Pick<Fact, 'evidence'> | undefined): boolean =>
  fact?.evidence[0]?.detail?.by === BY_SERVICE.by;

export const holds = ({ value }: Fact): boolean => value !== null && value !== false;

/** The findings on a connection's topics, or on one, with their reviews. Sorted by topic, field and kind. */
export function listFindings(store: Store, connection: Connection, topic?: string): PiiFinding[] {
  const { workspace, clusterId, name: cluster } = connection;
  if (clusterId === null) return [];
  const subjectPrefix = kafkaId(clusterId, 'topic', topic ?? '') + (topic === undefined ? '' : '#');
  const under = 'subject >= @subjectPrefix AND subject < @subjectPrefix || char(127)';
  const seen = new Map(
    readFacts(store, workspace, { subjectPrefix, fieldPrefix: FINDING_PREFIX })
      .filter(holds)
      .map((fact) => [`${fact.subject} ${fact.field.slice(FINDING_PREFIX.length)}`, fact]),
  );
  const reviews = Map.groupBy(
    loadDecisions(store, workspace, `${under} AND field GLOB '${REVIEW_PREFIX}*'`, { subjectPrefix }),
    ({ subject, field }) => `${subject} ${field.slice(REVIEW_PREFIX.length)}`,
  );
  const metadata = new Map(
    store
      .all<{ subject: string; metadata: string }>(
        `SELECT subject, metadata FROM annotations WHERE workspace = @workspace AND ${under} AND kind = 'field'`,
        { workspace, subjectPrefix },
      )
      .map((row) => [row.subject, row.metadata]),
  );
  const isGone = goneSince(store, connection);
  return [...new Set([...seen.keys(), ...reviews.keys()])].sort().flatMap((key): PiiFinding | [] => {
    const [, id = '', dataset = '', field = '', named] = /^(([^#]+)#(\S+)) (.*)$/s.exec(key) ?? [];
    const kind = PiiKind.safeParse(named).data;
    if (!kind) return [];
    const fact = seen.get(key);
    const { winner, conflict } = resolveField(REVIEW_PREFIX + kind, reviews.get(key) ?? []);
    const state = Verdict.parse(winner?.value);
    const name = parseId(dataset)?.name ?? dataset;
    const lastSeen = fact?.evidence[0]?.lastSeen ?? null;
    if (state === 'open' && (!fact || isGone(name, lastSeen))) return [];
    const review = state === 'open' ? undefined : winner;
    return {
      id,
      cluster,
      topic: name,
      field,
      kind,
      ...(fact ? Observed.parse(fact.value) : { confidence: null, reason: NO_LONGER_SEEN }),
      state,
      tags: toMetadata(metadata.get(id) ?? null).tags,
      lastSeen,
      ...(isByService(fact) && { inService: true }),
      reviewedBy: review ? authorOf(review) : null,
      reviewedAt: review ? displayTime(review.time) : null,
      conflict,
    };
  });
}
