import type { SpecOf } from '../../../shared/contract/flink.ts';
import { formatSome } from '../../../shared/format.ts';
import { kafkaId } from '../../../shared/ids.ts';
import { TREATED } from '../../../shared/policies/pseudonymise.ts';
import { assertTreatsSomething } from '../copies/copier.ts';
import { loadKey } from '../copies/key.ts';
import { assertNoneOverlooked, unknownPaths } from '../copies/review.ts';
import { treatmentIn } from '../copies/treatments.ts';
import { describeTopic, offsetsOf } from '../kafka/admin/topics.ts';
import { maskedPaths } from '../masking/plan.ts';
import { loadJobs } from './description.ts';
import { assertReadable, checkCopy, RECORD_NOTES, type JobDraft, type Scene } from './draft.ts';
import { functionOf, jsonLiteral } from './sql-text.ts';
import { KEPT_TIME, targetTable } from './tables.ts';

/** The treated fields that the target's other records may hold as they were, so that no tag of theirs may stop there. */
async function maybeInTheClear(
  { context, connection, spec }: Scene<SpecOf<'pseudonymise'>>,
  treated: string[],
): Promise<string[]> {
  const client = context.connections.client(connection);
  const target = await describeTopic(client, spec.target);
  if (!target) return [];
  const earlier = loadJobs(context.store, connection.workspace).find(
    (job) => job.name === spec.name && job.target === spec.target,
  );
  // It may still run, so an empty target proves nothing.
  if (earlier)
    return treated.filter((path) => !earlier.treated.includes(path) || earlier.late.includes(path));
  const [start, end] = await Promise.all([
    offsetsOf(client, target, 'start'),
    offsetsOf(client, target, 'end'),
  ]);
  return target.partitions.some(({ partition }) => end(partition) > start(partition)) ? treated : [];
}

export async function pseudonymiseJob(scene: Scene<SpecOf<'pseudonymise'>>): Promise<JobDraft> {
  const { context, connection, spec } = scene;
  const { topic, target, otherwise } = spec;
  const { maxBytes, warnings } = await checkCopy(scene, topic, target);
  const treated = [
    ...new Set([...Object.keys(spec.fields), ...maskedPaths(context, connection, topic)]),
  ].sort();
  assertNoneOverlooked(
    context,
    connection,
    { id: kafkaId(connection.clusterId, 'topic', topic), name: topic },
    treated,
  );
  assertTreatsSomething(treated, topic);
  assertReadable(scene, topic, ['key', 'value']);
  const { fingerprint } = await loadKey(context);

  const fields = Object.fromEntries(treated.map((path) => [path, treatmentIn(spec, path)]));
  const late = await maybeInTheClear(scene, treated);
  const unknown = unknownPaths(context, connection, topic, treated);
  const plan = { ...scene.plan, keyFingerprint: fingerprint, maxBytes, fields, otherwise };
  return {
    description: {
      sources: [topic],
      target,
      treated,
      late,
      dropped: treated.filter((path) => fields[path] === 'drop'),
    },
    statements: [
      targetTable(scene.client, target),
      functionOf('Pseudonymise'),
      `INSERT INTO target_records
SELECT safe_key, safe_value, safe_headers, ${KEPT_TIME}
FROM source_records, LATERAL TABLE(hw_pseudonymise(
  ${jsonLiteral(plan)},
  \`partition\`, \`offset\`, record_key, record_value, headers))`,
    ],
    notes: [
      `It copies ${topic} to ${target} as JSON, with ${Object.entries(fields)
        .map(([path, treatment]) => `${path} ${TREATED[treatment]}`)
        .join(', ')}. Every other field arrives as it is, unless its record's schema tags it.`,
      'A record that cannot be decoded, or whose key or header repeats a treated field, is left out and counted. Tombstones are kept.',
      ...RECORD_NOTES,
    ],
    needs: [
      { variable: 'HEADWATER_PSEUDONYM_KEY', holds: `the pseudonym key with the fingerprint ${fingerprint}` },
    ],
    warnings: [
      ...warnings,
      ...(unknown.length > 0
        ? [`No schema or sample of ${topic} has ${formatSome(unknown)}: check the spelling.`]
        : []),
      ...(late.length > 0
        ? [
            `Earlier records of ${target} may have ${formatSome(late)} in the clear, so no tag of those stops there. To be rid of them, choose a new name and target.`,
          ]
        : []),
    ],
  };
}
