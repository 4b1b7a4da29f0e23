import type { SpecOf } from '../../../shared/contract/flink.ts';
import { getQuery } from '../sql/saved.ts';
import { assertReadable, checkCopy, PLAN_VERSION, RECORD_NOTES, type JobDraft, type Scene } from './draft.ts';
import { translateQuery } from './filter-query.ts';
import { functionOf, jsonLiteral } from './sql-text.ts';
import { KEPT_TIME, targetTable } from './tables.ts';

export async function filterJob(scene: Scene<SpecOf<'filter'>>): Promise<JobDraft> {
  const { context, spec } = scene;
  const { query } = getQuery(context, spec.query);
  const { topic, condition, columns, tested, routes } = await translateQuery(query);
  const { maxBytes, warnings } = await checkCopy(scene, topic, spec.target);
  const read = [
    ...tested,
    ...routes.flatMap(({ from, to }) => (columns && to.startsWith('value') ? from : [])),
  ];
  const sides = (['key', 'value'] as const).filter((side) => read.some((path) => path.startsWith(side)));
  assertReadable(scene, topic, sides);

  const projection =
    columns &&
    `, LATERAL TABLE(hw_project(
  ${jsonLiteral({ version: PLAN_VERSION, maxBytes, columns })},
  \`partition\`, \`offset\`, doc, record_key, headers))`;
  return {
    description: { sources: [topic], target: spec.target, tested, routes },
    statements: [
      targetTable(scene.client, spec.target),
      ...['Read', 'Holds', ...(columns ? ['Project'] : [])].map(functionOf),
      `INSERT INTO target_records
WITH passing AS (
SELECT * FROM source_records, LATERAL TABLE(hw_read(
  ${jsonLiteral({ ...scene.plan, sides, ...(!columns && { maxBytes }) })},
  \`partition\`, \`offset\`, record_time, record_key, record_value, headers))${condition ? `\nWHERE ${condition}` : ''}
)
SELECT record_key, ${columns ? 'row_json' : 'record_value'}, headers, ${KEPT_TIME}
FROM passing${projection ?? ''}`,
    ],
    notes: [
      `It writes to ${spec.target} ${columns ? 'a JSON object for each row' : 'the unchanged records'} of the query "${spec.query}", as it is saved now.`,
      `A tombstone is a record whose value is NULL, and passes only if the condition then holds.${columns ? '' : ' To pass deletions on, add OR value IS NULL.'}`,
      'A record whose tested or selected side cannot be decoded is left out and counted.',
      ...RECORD_NOTES,
    ],
    warnings,
  };
}
