import type { Command } from 'commander';
import type { FieldChange, SchemaField, Subject, TopicField } from '../../../shared/contract/schemas.ts';
import { formatAge, plural, shellWord } from '../../../shared/format.ts';
import { fail, problem, ProblemError } from '../../../shared/problem.ts';
import {
  describeDrift,
  describeEvidence,
  formatShare,
  SCHEMA_TYPE_LABELS,
} from '../../../shared/wording/schema.ts';
import { checkSources, findEntity, fromCache } from '../cache.ts';
import { CLUSTER, listOf, NONE, orUnknown } from '../columns.ts';
import { tableLines, type Column } from '../output.ts';
import { examples, withSession, type Session } from '../session.ts';

type Version = number | 'latest';

const CONTEXT_LINES = 3;

const SUBJECT_COLUMNS: Column<Subject>[] = [
  { header: 'SUBJECT', cell: ({ subject }) => subject },
  { header: 'TYPE', cell: ({ type }) => orUnknown(type, (known) => SCHEMA_TYPE_LABELS[known]) },
  { header: 'LATEST', cell: ({ latest }) => orUnknown(latest), right: true },
  { header: 'VERSIONS', cell: ({ versions }) => orUnknown(versions.length || null), right: true },
  { header: 'COMPATIBILITY', cell: ({ compatibility }) => orUnknown(compatibility) },
  { header: 'TOPICS', cell: ({ topics }) => listOf([...new Set(topics.map(({ topic }) => topic))]) },
];

const PATH_AND_TYPE: Column<{ path: string; type: string }>[] = [
  { header: 'FIELD', cell: ({ path }) => path || '(the whole)' },
  { header: 'TYPE', cell: ({ type }) => type },
];
const TAGS: Column<{ tags: string[] }> = { header: 'TAGS', cell: ({ tags }) => listOf(tags) };

const SCHEMA_FIELD_COLUMNS: Column<SchemaField>[] = [
  ...PATH_AND_TYPE,
  { header: 'OPTIONAL', cell: ({ nullable }) => (nullable ? 'yes' : 'no') },
  { header: 'DEFAULT', cell: (field) => field.default ?? NONE },
  TAGS,
];

const TOPIC_FIELD_COLUMNS: Column<TopicField>[] = [
  ...PATH_AND_TYPE,
  { header: 'NULL', cell: ({ nullRate }) => orUnknown(nullRate, formatShare), right: true },
  { header: 'SOURCE', cell: ({ subject, source }) => subject ?? source },
  TAGS,
];

const CHANGE_COLUMNS: Column<FieldChange>[] = [
  { header: 'FIELD', cell: ({ path }) => path || '(the whole)' },
  { header: 'CHANGE', cell: ({ change }) => change },
  { header: 'BEFORE', cell: ({ before }) => before ?? NONE },
  { header: 'AFTER', cell: ({ after }) => after ?? NONE },
];

function parseVersion(text: string): Version {
  if (text === 'latest') return text;
  if (/^v?[1-9]\d{0,9}$/.test(text)) return Number(text.replace('v', ''));
  fail('usage', `${text} is not a version.`, 'Give a number from 1, or latest.');
}

function parseRange(text: string): [Version, Version] {
  const [from, to, ...rest] = text.split('..');
  if (!from || to === undefined || rest.length > 0)
    fail('usage', `--diff does not take ${text}.`, 'Write it like 1..2, or 1..latest.');
  return [parseVersion(from), parseVersion(to || 'latest')];
}

async function schemas(session: Session, words: string[]): Promise<void> {
  const { call, cluster, out } = session;
  const clusters = cluster ? [await call('clusters.get', { cluster })] : await call('clusters.list', {});
  if (clusters.length > 0 && !clusters.some(({ registryUrl }) => registryUrl)) {
    fail(
      'no-registry',
      'No schema registry is set.',
      'Add one: headwater cluster edit NAME --registry URL. Without one, `headwater fields TOPIC` infers fields.',
    );
  }
  const all = await fromCache(session, () => call('subjects.list', { cluster }), 'schemas');
  const rows = all.filter(({ subject }) =>
    words.every((word) => subject.toLowerCase().includes(word.toLowerCase())),
  );
  if (rows.length === 0) await checkSources(session, ['schemas']);
  const whenEmpty = all.length > 0 ? 'No match.' : 'No subject is visible.';
  out.list(rows, clusters.length > 1 ? [CLUSTER, ...SUBJECT_COLUMNS] : SUBJECT_COLUMNS, whenEmpty);
  if (rows.length > 0) await checkSources(session, ['schemas']);
}

async function printDiff(
  { call, out }: Session,
  { cluster, subject }: Subject,
  [from, to]: [Version, Version],
) {
  const diff = await call('schemas.diff', { cluster, subject, from, to });
  const { fields, lines } = diff;
  const isNearChange = (index: number) =>
    lines
      .slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1)
      .some(({ change }) => change !== 'same');
  const marks = { added: '+', removed: '-', same: ' ' };
  const text = lines.flatMap(({ change, text }, index) => {
    if (isNearChange(index)) return `${marks[change]} ${text.replaceAll('\t', '  ')}`;
    return index > 0 && isNearChange(index - 1) ? '  …' : [];
  });
  const summary = fields ? plural(fields.length, 'change') : 'unknown changes';
  out.result({ cluster, subject, ...diff }, [
    `${subject}, version ${diff.from} to ${diff.to}: ${summary} by field.`,
  ]);
  out.text([
    ...(fields?.length ? ['', ...tableLines(fields, CHANGE_COLUMNS)] : []),
    ...(text.length > 0 ? ['', ...text] : []),
  ]);
}

async function printVersion({ call, out }: Session, found: Subject, version: Version) {
  const { cluster, subject, versions, compatibility, topics } = found;
  const schema = await call('schemas.get', { cluster, subject, version });
  out.result({ ...found, ...schema }, [
    ['subject', subject],
    ['version', `${schema.version} (of ${versions.join(', ')})`],
    ['id', orUnknown(schema.id)],
    ['type', SCHEMA_TYPE_LABELS[schema.type]],
    ['compatibility', orUnknown(compatibility)],
    ['references', listOf(schema.references)],
    ...topics.map((link): [string, string] => [
      'topic',
      `${link.topic}, ${link.side} (${describeEvidence(link)})`,
    ]),
  ]);
  out.text([
    '',
    ...tableLines(schema.fields, SCHEMA_FIELD_COLUMNS),
    '',
    ...schema.text.replaceAll('\t', '  ').split('\n'),
  ]);
  if (schema.problem) out.problem(schema.problem, 'warning');
}

async function schema(
  session: Session,
  subject: string,
  options: { schemaVersion?: Version; diff?: [Version, Version] },
) {
  const { call, cluster } = session;
  const { schemaVersion, diff } = options;
  if (schemaVersion && diff) fail('usage', '--version and --diff cannot be combined.', 'Give one of them.');
  const print = async () => {
    const found = await call('subjects.get', { cluster, subject });
    await (diff ? printDiff(session, found, diff) : printVersion(session, found, schemaVersion ?? 'latest'));
    return found;
  };
  const found = await fromCache(session, print, 'schemas').catch(async (error: unknown) => {
    // A registry that did not answer may well have it.
    await checkSources(session, ['schemas']);
    throw error;
  });
  await checkSources({ ...session, cluster: found.cluster }, ['schemas']);
}

async function fields(
  session: Session,
  name: string,
  options: { sample?: boolean; accept?: boolean; records?: number },
) {
  const { call, out } = session;
  const { cluster, kind, id: topic } = await findEntity(session, name);
  if (kind !== 'topic') fail('usage', `${name} is not a topic.`, "Give a topic's name or id.");
  const ref = { cluster, topic };
  let found = await call('fields.list', ref);
  const { recording, sampling } = await call('clusters.get', { cluster });
  const isBlank = !found.sample?.records && found.fields.length === 0 && !recording && sampling !== false;
  if (options.sample || options.records !== undefined || isBlank)
    found = await call('fields.sample', { ...ref, records: options.records });
  if (options.accept) found = await call('fields.accept', ref);
  const { sample, drift } = found;
  if (found.problem && found.fields.length === 0) throw new ProblemError(found.problem);

  const rows = found.fields.map((field) => ({
    ...field,
    drift: drift.find(({ path }) => path === field.path) ?? null,
  }));
  out.list(
    rows,
    TOPIC_FIELD_COLUMNS,
    'No fields are known: it has no schema, and no JSON, CSV or XML was sampled.',
  );
  const again = `headwater fields ${shellWord(found.topic)}`;
  out.note(
    sample
      ? `Sampled ${plural(sample.records, 'record')} ${formatAge(sample.takenAt)}.${sample.cut ? ' They have more fields than are kept.' : ''}`
      : `Not sampled yet. To do so: ${again} --sample`,
  );
  if (found.problem) out.problem(found.problem, 'warning');
  if (drift.length === 0) return;
  const changes = drift.map((each) => `${each.path} ${describeDrift(each)}`).join('; ');
  out.problem(
    problem('drift', `Drift: ${changes}.`, `If that is as it should be: ${again} --accept`),
    'warning',
  );
}

export function addSchemaCommands(program: Command): void {
  program
    .command('schemas [text...]')
    .description("list the registry's subjects, with their versions, compatibility and topics")
    .addHelpText('after', examples('schemas', 'schemas orders --json'))
    .action(withSession(schemas));

  program
    .command('schema <subject>')
    .description("show a subject's schema, or what changed between two versions")
    .option('--schema-version <number>', 'or --version; by default the latest', parseVersion)
    .option('--diff <from..to>', 'compare two versions, by field and as text', parseRange)
    .addHelpText('after', examples('schema orders-value --version 2', 'schema orders-value --diff 1..latest'))
    .action(withSession(schema));

  program
    .command('fields <topic>')
    .description("list a topic's fields, from its schemas or from a sample, and any drift")
    .option('--sample', 'read its newest records again')
    .option('--records <count>', 'how many to read (default: 500)', Number)
    .option('--accept', 'take the last sample as the normal shape')
    .addHelpText('after', examples('fields orders', 'fields orders --sample --json'))
    .action(withSession(fields));
}
