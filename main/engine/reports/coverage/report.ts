import type {
  Caveat,
  Hue,
  ReportBody,
  ReportChart,
  ReportRow,
} from '../../../../shared/contract/report-model.ts';
import type { CoverageQuery } from '../../../../shared/contract/reports.ts';
import { formatCount, plural } from '../../../../shared/format.ts';
import { namedId } from '../../../../shared/ids.ts';
import { fail } from '../../../../shared/problem.ts';
import type { Subject } from '../../audit/subject.ts';
import { toEntity } from '../../catalog/entities.ts';
import type { Context } from '../../context.ts';
import { readParts } from '../../discovery/parts.ts';
import { listStores } from '../../stores/saved.ts';
import { gap, method } from '../frame.ts';
import { ADOPTION_COLUMNS, DATASET_COLUMNS, TEAM_COLUMNS } from './columns.ts';
import { loadDatasets, type Dataset } from './datasets.ts';

const UNOWNED = 'unowned';

const CHECKS: { key: string; label: string; has: (dataset: Dataset) => boolean | null }[] = [
  { key: 'owner', label: 'With an owner', has: ({ owner }) => owner !== null },
  { key: 'description', label: 'With a description', has: ({ hasDescription }) => hasDescription },
  { key: 'schema', label: 'With a schema', has: ({ hasSchema }) => hasSchema },
];

const lacksOf = (dataset: Dataset) =>
  CHECKS.filter(({ has }) => has(dataset) === false).map(({ key }) => key);
const countOf = (
  datasets: Dataset[],
  test: (dataset: Dataset) => boolean | null,
  wanted: boolean | null = true,
) => datasets.filter((dataset) => test(dataset) === wanted).length;
const otherTeamsOf = ({ owner, readers }: Dataset) =>
  [...new Set(readers.flatMap(({ team }) => (team === null || team === owner ? [] : team)))].sort();
const isShared = ({ owner, readers }: Dataset) => readers.some(({ team }) => team !== null && team !== owner);
/** A reader with no owner may be another team's. */
const mayBeShared = (dataset: Dataset) =>
  !isShared(dataset) && dataset.readers.some(({ team }) => team === null);

function chartsOf(datasets: Dataset[], byOwner: [string | null, Dataset[]][]): ReportChart[] {
  if (datasets.length === 0) return [];
  const isComplete = (dataset: Dataset) => CHECKS.every(({ has }) => has(dataset) !== false);
  const perTeam = (
    title: string,
    labels: [string, string],
    test: (dataset: Dataset) => boolean,
    hue: Hue,
  ): ReportChart => ({
    kind: 'bars',
    title,
    type: 'count',
    series: [
      { label: labels[0], hue: 'teal' },
      { label: labels[1], hue },
    ],
    bars: byOwner
      .filter(([, own]) => own.length > 0)
      .sort(([, a], [, b]) => b.length - a.length)
      .map(([team, own]) => ({
        label: team ?? UNOWNED,
        values: [countOf(own, test), countOf(own, test, false)],
      })),
  });
  return [
    perTeam('Coverage by team', ['No known gap', 'Lacks something'], isComplete, 'orange'),
    perTeam('Adoption by team', ['Read by another team', 'No such reader seen'], isShared, 'grey'),
  ];
}

function gapsOf(
  context: Context,
  connection: Subject,
  datasets: Dataset[],
  registryProblem?: string,
): Caveat[] {
  const unknownSchemas = countOf(datasets, ({ hasSchema }) => hasSchema, null);
  const teamless = new Set(
    datasets.flatMap(({ readers }) => readers.flatMap(({ team, entity }) => (team ? [] : entity.id))),
  );
  const [groups] = readParts(context.store, connection.key, ['groups']);
  const whyNoSchemas = connection.registryUrl
    ? (registryProblem ?? 'The registry has not been read.')
    : 'The connection has no schema registry.';
  return [
    unknownSchemas > 0 &&
      gap(
        'schemas-unknown',
        `Whether there is a schema is unknown for ${plural(unknownSchemas, 'topic')}. ${whyNoSchemas}`,
      ),
    teamless.size > 0 &&
      gap('readers-unowned', `Adoption leaves out ${plural(teamless.size, 'reader')} with no owner.`),
    groups?.problem &&
      gap('groups-unread', `Adoption lacks the groups that could not be read. ${groups.problem.message}`),
    ...listStores(context, [connection]).map(
      ({ name, state, syncedAt, problem }) =>
        state !== 'ok' &&
        gap(
          'store-unread',
          `The store ${name} is ${syncedAt ? 'shown as it was last read' : 'missing'}. ${problem?.message ?? 'It has not been read.'}`,
        ),
    ),
  ].flatMap((each) => each || []);
}

export function coverageReport(
  context: Context,
  connection: Subject,
  { team: only }: CoverageQuery,
): ReportBody {
  const { datasets: all, internalTopics, registryProblem } = loadDatasets(context, connection);
  const datasets = all.filter(({ owner }) => only === undefined || owner === only);
  const teamOf = (name: string) => toEntity(namedId('team', name), connection.name);
  const uses = all
    .flatMap((dataset) => otherTeamsOf(dataset).map((team) => ({ dataset, team })))
    .filter(({ dataset, team }) => only === undefined || team === only || dataset.owner === only);
  if (only !== undefined && datasets.length + uses.length === 0)
    fail(
      'not-found',
      `No dataset of ${connection.name} is owned or read by ${only}.`,
      'Check the spelling with `headwater teams`.',
    );
  const usesBy = Map.groupBy(uses, ({ team }): string | null => team);
  const owned = Map.groupBy(datasets, ({ owner }) => owner);
  const named = [...new Set([...owned.keys(), ...usesBy.keys()])].filter((team) => team !== null).sort();
  const byOwner = (only === undefined ? [...named, null] : [only]).map((team): [string | null, Dataset[]] => [
    team,
    owned.get(team) ?? [],
  ]);

  const undecided = countOf(datasets, mayBeShared);

  function teamRow(team: ReportRow['cells'][string], own: Dataset[], reads: number): ReportRow {
    const unknown = countOf(own, ({ hasSchema }) => hasSchema, null);
    const withoutSchema = countOf(own, ({ hasSchema }) => hasSchema, false);
    const isKnown = unknown === 0 || withoutSchema > 0;
    return {
      cells: {
        team,
        datasets: own.length,
        withoutDescription: countOf(own, ({ hasDescription }) => hasDescription, false),
        withoutSchema: isKnown ? withoutSchema : null,
        readByOthers: countOf(own, isShared),
        readsOfOthers: reads,
      },
      marks: {
        ...(unknown > 0 && isKnown && { withoutSchema: 'atLeast' }),
        ...(own.some(mayBeShared) && { readByOthers: 'atLeast' }),
      },
    };
  }

  function datasetRow(dataset: Dataset): ReportRow {
    const { entity, kind, owner, hasDescription, hasSchema } = dataset;
    return {
      cells: {
        dataset: entity,
        id: entity.id,
        kind,
        owner: owner && teamOf(owner),
        hasDescription,
        hasSchema,
        lacks: lacksOf(dataset),
        readByTeams: otherTeamsOf(dataset).map(teamOf),
      },
    };
  }

  return {
    title: only === undefined ? 'Coverage and adoption' : `Coverage and adoption: ${only}`,
    scope: 'What lacks an owner, a description or a schema, and which datasets other teams read.',
    figures: [
      {
        key: 'datasets',
        label: 'Datasets',
        type: 'count',
        value: datasets.length,
        note: `${formatCount(countOf(datasets, ({ kind }) => kind !== 'topic'))} in stores`,
      },
      ...CHECKS.map(({ key, label, has }) => {
        const [yes, no, unknown] = [true, false, null].map((wanted) => countOf(datasets, has, wanted)) as [
          number,
          number,
          number,
        ];
        return {
          key: `${key}Share`,
          label,
          type: 'share' as const,
          value: yes + no === 0 ? null : yes / datasets.length,
          mark: unknown > 0 && yes + no > 0 ? ('atLeast' as const) : undefined,
          note: unknown > 0 ? `${formatCount(unknown)} unknown` : `${formatCount(no)} without`,
        };
      }),
      {
        key: 'readByOthers',
        label: 'Read by another team',
        type: 'count',
        value: countOf(datasets, isShared),
        ...(undecided > 0 && {
          mark: 'atLeast' as const,
          note: `${formatCount(undecided)} more by readers with no owner`,
        }),
      },
    ],
    charts: chartsOf(datasets, byOwner),
    tables: [
      {
        key: 'datasets',
        title: 'Datasets',
        note: 'Those that lack the most come first.',
        columns: DATASET_COLUMNS,
        rows: datasets.toSorted((a, b) => lacksOf(b).length - lacksOf(a).length).map(datasetRow),
        empty: 'There is no dataset.',
      },
      {
        key: 'teams',
        title: 'Teams',
        columns: TEAM_COLUMNS,
        rows: byOwner.map(([team, own]) =>
          teamRow(team === null ? UNOWNED : teamOf(team), own, usesBy.get(team)?.length ?? 0),
        ),
        total: only === undefined ? teamRow('Total', datasets, uses.length) : undefined,
        empty: 'There is no team.',
      },
      {
        key: 'adoption',
        title: 'Read by other teams',
        columns: ADOPTION_COLUMNS,
        rows: uses
          .toSorted((a, b) => a.team.localeCompare(b.team))
          .map(({ dataset: { entity, owner, readers }, team }) => ({
            cells: {
              team: teamOf(team),
              dataset: entity,
              id: entity.id,
              owner: owner && teamOf(owner),
              readers: readers.flatMap((reader) =>
                reader.team === team ? { ...reader.entity, note: reader.grade } : [],
              ),
            },
          })),
        empty: "No team is seen to read another's dataset.",
      },
    ],
    caveats: [
      ...gapsOf(context, connection, datasets, registryProblem?.message),
      method(
        'schemas',
        "A topic has a schema if a registry's subject or a schema file is linked to its values. A table's columns and an index's mapping are their schema, and a store's own comment counts as a description.",
      ),
      method(
        'readers',
        'A reader is an application, a group or a principal that lineage shows reading now. An ACL or a grant alone is not use, and the queries that a store answers are not seen.',
      ),
      ...(internalTopics > 0
        ? [
            method(
              'internal',
              `Left out: ${plural(internalTopics, 'internal topic')} of Kafka, Connect, Streams or Headwater.`,
            ),
          ]
        : []),
    ],
  };
}
