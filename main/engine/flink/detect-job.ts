import type { SpecOf } from '../../../shared/contract/flink.ts';
import { fieldName } from '../../../shared/metadata/field-paths.ts';
import { formatSome } from '../../../shared/format.ts';
import { kafkaId } from '../../../shared/ids.ts';
import { FINDING_PREFIX } from '../../../shared/metadata/pii.ts';
import { eventSourceOf } from '../evidence/observation.ts';
import { OBSERVATION_TYPE } from '../governance/events.ts';
import { mayBePersonal } from '../pii/detect/judge.ts';
import { findTargets } from '../pii/targets.ts';
import { topicFields } from '../schemas/topic-fields.ts';
import { sampleUnknown, unreadableFormats, type JobDraft, type Scene } from './draft.ts';
import { functionOf, jsonLiteral, literal, setting } from './sql-text.ts';
import { clientOf, findingsTable } from './tables.ts';

const NOTES = [
  'It finds email, phone, card, iban, ip and credential, and of national-id the SSN, NINO and NHS number.',
  'It cannot find name, address, birth-date or health-code, other national ids, private IPv4 addresses or API keys known only by their field, nor anything in base64. Keep scanning for those.',
  'Findings are paths, kinds and counts. Each is sent when it first holds on a day, and again at 10, 100 and 1,000 values.',
];

const MILESTONES = [10, 100, 1000];
const SO_FAR = 'ORDER BY arrival ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW';

/**
 * Counts start afresh each day, which also renews a finding. Nothing is ever taken back, so all of it only appends.
 * A finding's last event counts, so one task sends all of them, and none after one with a higher count.
 */
const judgements = (plan: string) => `WITH tallies AS (
SELECT topic, field, kind, needed, rate, confidence, what, seen_at, seen_on, arrival,
  SUM(passes) OVER so_far AS passed, COUNT(*) OVER so_far AS shaped
FROM (
  SELECT *, SUBSTRING(seen_at, 1, 10) AS seen_on
  FROM source_records, LATERAL TABLE(hw_detect(
    ${plan},
    topic, \`partition\`, \`offset\`, record_key, record_value, headers))
)
WINDOW so_far AS (PARTITION BY topic, field, tally, seen_on ${SO_FAR})
), news AS (
SELECT * FROM (
  SELECT *, COUNT(*) OVER so_far AS nth,
    ${MILESTONES.map((count) => `SUM(IF(passed >= ${count}, 1, 0)) OVER so_far AS nth_from_${count}`).join(',\n    ')}
  FROM tallies WHERE passed >= needed AND passed >= shaped * rate
  WINDOW so_far AS (PARTITION BY topic, field, kind, seen_on ${SO_FAR})
) WHERE nth = 1${MILESTONES.map((count) => `\n  OR (passed >= ${count} AND nth_from_${count} = 1)`).join('')}
)`;

function publication(clusterId: string, name: string, plan: string): string {
  const source = literal(eventSourceOf(`flink-scan/${name}`));
  const subject = `${literal(kafkaId(clusterId, 'topic', ''))} || topic || '#' || field`;
  const field = `${literal(FINDING_PREFIX)} || kind`;
  return `INSERT INTO findings
${judgements(plan)}
SELECT
  SHA256(JSON_ARRAY(${subject}, ${field}, ${source})),
  JSON_OBJECT(
    'specversion' VALUE '1.0', 'id' VALUE UUID(), 'time' VALUE seen_at, 'type' VALUE ${literal(OBSERVATION_TYPE)},
    'source' VALUE ${source},
    'subject' VALUE ${subject},
    'data' VALUE JSON_OBJECT(
      'field' VALUE ${field}, 'grade' VALUE 'inferred',
      'value' VALUE JSON_OBJECT(
        'confidence' VALUE ROUND(confidence - 0.25 / SQRT(passed), 2), 'count' VALUE passed, 'of' VALUE shaped,
        'reason' VALUE 'Values that ' || ${literal(name)} || ' met on Flink are ' || what || '. In one day: '
          || CAST(passed AS STRING) || ' of the first ' || CAST(shaped AS STRING) || ' with that shape.')))
FROM news`;
}

export async function detectJob(scene: Scene<SpecOf<'detect'>>): Promise<JobDraft> {
  const { context, connection, spec } = scene;
  const sources = (await findTargets(context, connection, spec.topics)).map(({ topic }) => topic);
  await sampleUnknown(scene, sources);
  const isSafe = (path: string) => !path.split('.').some((step) => mayBePersonal(fieldName(step)));
  const fields = Object.fromEntries(
    sources.map((topic) => [
      topic,
      topicFields(context.store, connection, topic)
        .fields.map(({ path }) => path)
        .filter(isSafe),
    ]),
  );
  const host = context.connections.governanceHost(connection);
  const team = host.key === connection.key ? null : clientOf(host, 'HEADWATER_GOVERNANCE');
  const unknown = sources.filter((topic) => fields[topic]?.length === 0);
  const unreadable = sources.filter((topic) => unreadableFormats(scene, topic, 'value').length > 0);
  return {
    description: { sources, target: null },
    statements: [
      setting('table.exec.state.ttl', '2 d'),
      findingsTable(team ?? scene.client, connection.governanceTopic),
      functionOf('Detect'),
      publication(connection.clusterId, spec.name, jsonLiteral({ ...scene.plan, fields })),
    ],
    notes: [
      `It examines every record of ${formatSome(sources)}, and writes what it finds to ${connection.governanceTopic}, for review under Personal data.`,
      ...NOTES,
    ],
    needs: team?.needs,
    warnings: [
      ...(team?.warnings ?? []),
      ...(unknown.length > 0
        ? [
            `The catalog knows no field of ${formatSome(unknown)}, so findings there may name only a parent. Sample them first.`,
          ]
        : []),
      ...(unreadable.length > 0
        ? [
            `It cannot decode the values of ${formatSome(unreadable)}, and examines only the text that is legible in them.`,
          ]
        : []),
    ],
  };
}
