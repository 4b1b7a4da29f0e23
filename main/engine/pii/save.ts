import { kafkaId } from '../../../shared/ids.ts';
import { FINDING_PREFIX, SCAN_FIELD } from '../../../shared/metadata/pii.ts';
import type { Problem } from '../../../shared/problem.ts';
import type { Subject } from '../audit/subject.ts';
import type { Context } from '../context.ts';
import { readFacts } from '../evidence/facts.ts';
import { endSightings, recordSightings, type Sighting } from '../evidence/sightings.ts';
import type { Reach } from './coverage.ts';
import type { Detection } from './examine.ts';
import { BY_SERVICE, holds } from './findings.ts';

const SOURCE = 'pii-scan';

type Writer = Pick<Context, 'store' | 'now' | 'serving'>;

/** Saves what a sample showed, to be shared. Only a read of every record ends a finding: a sample may miss it. */
export function saveScan(
  context: Writer,
  connection: Subject,
  topic: string,
  reach: Reach,
  detections: Detection[],
): void {
  const { store } = context;
  const { key, workspace, clusterId } = connection;
  const source = { workspace, name: SOURCE, shared: true };
  const id = kafkaId(clusterId, 'topic', topic);
  const by = context.serving && { detail: BY_SERVICE };
  const found = detections.map(({ field, kind, confidence, reason }): Sighting => ({
    subject: `${id}#${field}`,
    field: FINDING_PREFIX + kind,
    value: { confidence, reason },
    grade: 'inferred',
    ...by,
  }));
  const isFound = new Set(found.map(({ subject, field }) => `${subject} ${field}`));
  const sawAll = reach.whole && reach.undecoded === 0 && !reach.cut;
  store.transaction(() => {
    const earlier = sawAll
      ? readFacts(store, workspace, { subjectPrefix: `${id}#`, fieldPrefix: FINDING_PREFIX })
      : [];
    // A teammate's finding must become this laptop's before it can be ended here.
    const gone = earlier.flatMap((fact): Sighting | [] => {
      const { subject, field, value, evidence } = fact;
      const ours = evidence.find((each) => each.source === SOURCE && each.current);
      return ours && holds(fact) && !isFound.has(`${subject} ${field}`)
        ? { subject, field, value, grade: 'inferred', lastSeen: ours.lastSeen }
        : [];
    });
    recordSightings(context, source, [
      ...found,
      ...gone,
      { subject: id, field: SCAN_FIELD, value: reach, grade: 'observed', ...by },
    ]);
    endSightings(context, source, gone);
    store.run('DELETE FROM pii_failures WHERE connection = @key AND topic = @topic', { key, topic });
  });
}

export function saveFailure({ store }: Writer, { key }: Subject, topic: string, problem: Problem): void {
  store.run('INSERT OR REPLACE INTO pii_failures VALUES (@key, @topic, @problem)', {
    key,
    topic,
    problem: JSON.stringify(problem),
  });
}
