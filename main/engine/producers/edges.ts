import type { App } from '../../../shared/contract/apps.ts';
import { GRADES } from '../../../shared/contract/lineage.ts';
import type { TopicProducers } from '../../../shared/contract/producers.ts';
import { edgeField } from '../../../shared/metadata/evidence-fields.ts';
import { kafkaId, namedId } from '../../../shared/ids.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { endSightings, recordSightings } from '../evidence/sightings.ts';

const SOURCE = 'producers';

/** The catalog as it would be without the edges made here, which must not become their own evidence. */
export const withoutOwnEdges = (apps: App[]): App[] =>
  apps
    .filter(({ sources }) => sources.some((source) => source !== SOURCE))
    .map((app) => ({
      ...app,
      outputs: app.outputs.flatMap((output) => {
        const evidence = output.evidence.filter(({ source, current }) => current && source !== SOURCE);
        return evidence[0] ? { ...output, evidence, grade: evidence[0].grade } : [];
      }),
    }));

function sightingsOf(field: string, { producers, surveyedAt }: TopicProducers) {
  return [...Map.groupBy(producers, ({ app }) => app)].flatMap(([app, own]) => {
    const grade = GRADES.find((each) => own.some((producer) => producer.grade === each));
    if (app === null || !grade) return [];
    // A producer's clock may run ahead.
    const times = own
      .flatMap(({ firstWrite, lastWrite }) => [firstWrite, lastWrite])
      .flatMap((time) => (time === null ? [] : Date.parse(time) < Date.parse(surveyedAt) ? time : surveyedAt))
      .sort();
    return {
      subject: namedId('app', app),
      field,
      grade,
      firstSeen: times[0],
      lastSeen: times.at(-1) ?? surveyedAt,
    };
  });
}

/** Makes the applications' `writes` edges on these topics follow the attribution. True if any changed. */
export function recordWriters(
  context: Context,
  { workspace, clusterId }: Connection,
  topics: TopicProducers[],
): boolean {
  if (workspace === null || clusterId === null) return false;
  const source = { workspace, name: SOURCE, shared: false };
  const known = Map.groupBy(
    context.store.all<{ subject: string; field: string; grade: string; lastSeen: string; ended: number }>(
      `SELECT subject, field, grade, last_seen AS lastSeen, ended_at NOT NULL AS ended
       FROM sightings WHERE workspace = @workspace AND source = @name`,
      { workspace, name: SOURCE },
    ),
    ({ field }) => field,
  );
  let changed = false;
  for (const each of topics) {
    const field = edgeField('writes', kafkaId(clusterId, 'topic', each.topic));
    const before = known.get(field) ?? [];
    const wanted = sightingsOf(field, each);
    const news = wanted.flatMap((sighting) => {
      const old = before.find(({ subject }) => subject === sighting.subject);
      if (!old || old.lastSeen < sighting.lastSeen) return sighting;
      return old.ended || old.grade !== sighting.grade ? { ...sighting, lastSeen: old.lastSeen } : [];
    });
    if (news.length > 0) recordSightings(context, source, news);
    const gone = before.filter(
      ({ subject, ended }) => !ended && !wanted.some((one) => one.subject === subject),
    );
    // Each ends at its last write, so that the same records can bring it back.
    for (const edge of gone) endSightings(context, source, [edge], edge.lastSeen);
    changed ||= news.length + gone.length > 0;
  }
  return changed;
}
