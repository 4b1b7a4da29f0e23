// The compliance report: where sensitive data is, who can get at it, and what the evidence does not cover.
import type {
  BarChart,
  ReportBody,
  ReportFigure,
  ReportTable,
} from '../../../shared/contract/report-model.ts';
import type { ComplianceQuery } from '../../../shared/contract/reports.ts';
import {
  CERTAINTIES,
  CLEARED_PREFIX,
  isGuess,
  STOPS_PREFIX,
  type Leak,
  type SensitiveDataset,
} from '../../../shared/contract/sensitivity.ts';
import { formatSome, plural } from '../../../shared/format.ts';
import { formatInstant } from '../../../shared/wording/report.ts';
import { tagKey } from '../../../shared/metadata/sensitive.ts';
import { isVirtual } from '../../../shared/wording/store.ts';
import { subjectOf } from '../audit/subject.ts';
import type { Context } from '../context.ts';
import { DATASET_COLUMNS, datasetRows, noted } from './compliance-rows.ts';
import { sensitiveDatasets } from './datasets.ts';
import { decisionFinder } from './decisions.ts';
import { describeLeak } from './describe-leak.ts';
import { leaksOn, openLeaksByDataset } from './leaks.ts';
import { limitsOf } from './limits.ts';
import { assertFollowed } from './marks.ts';
import { loadScene, sensitiveTags, type Scene } from './scene.ts';

const leakTable = (leaks: Leak[]): ReportTable => ({
  key: 'leaks',
  title: 'Leaks',
  note: 'Sensitive data that reaches a topic, a store, an environment or a reader that is not cleared for it.',
  empty: 'No leak was found in what the evidence covers.',
  columns: [
    { key: 'leak', label: 'Leak', type: 'text', wide: true },
    { key: 'id', label: 'Id', type: 'text', dataOnly: true },
    { key: 'tag', label: 'Tag', type: 'text', dataOnly: true },
    { key: 'destination', label: 'Destination', type: 'text', dataOnly: true },
    { key: 'kind', label: 'Kind', type: 'text' },
    { key: 'certainty', label: 'Certainty', type: 'text' },
    { key: 'owner', label: 'Owner', type: 'text', absent: 'no owner' },
    { key: 'state', label: 'State', type: 'text', wide: true },
  ],
  rows: leaks.map(({ id, title, tag, destination, kind, certainty, owner, accepted }) => ({
    cells: {
      leak: title,
      id,
      tag,
      destination: destination.id,
      kind,
      certainty,
      owner,
      state: accepted
        ? `Accepted by ${accepted.by}, ${formatInstant(accepted.time)}: ${accepted.reason}`
        : 'Open',
    },
    ...(!accepted && certainty === 'certain' && { marks: { state: 'concern' } }),
  })),
});

function rulingTable(scene: Scene, only: string | undefined): ReportTable {
  const decisionOf = decisionFinder(scene, [CLEARED_PREFIX, STOPS_PREFIX]);
  return {
    key: 'rulings',
    title: 'Clearances and stops',
    note: 'Decisions that keep something off the list of leaks. A name is what its writer claimed.',
    empty: 'Nobody has cleared anything, or said that a tag stops.',
    columns: [
      { key: 'entity', label: 'For', type: 'text' },
      { key: 'tag', label: 'Tag', type: 'text' },
      { key: 'decision', label: 'Decision', type: 'text', wide: true },
      { key: 'by', label: 'By', type: 'text' },
      { key: 'time', label: 'When', type: 'time' },
    ],
    rows: scene.rulings
      .filter(({ tag }) => only === undefined || tagKey(tag) === tagKey(only))
      .map(({ kind, subject, cluster, tag, reason }) => {
        const { by = null, time = null } = decisionOf(subject, `${kind}:${tag}`) ?? {};
        const decision = reason === null ? 'Cleared' : `It stops here: ${reason}`;
        return { cells: { entity: noted(scene.entityOf(subject, cluster)), tag, decision, by, time } };
      }),
  };
}

const SERIES: BarChart['series'] = [
  { label: 'A certain leak', hue: 'red' },
  { label: 'A permitted one', hue: 'amber' },
  { label: 'Neither', hue: 'blue' },
  { label: 'Only possibly sensitive', hue: 'grey' },
];

/** Each entry is a dataset under one label, judged by some of its tags. */
function chartOf(
  scene: Scene,
  title: string,
  entries: { label: string; dataset: SensitiveDataset; tags: string[] }[],
): BarChart {
  function seriesOf({ dataset: { id, possibleTags }, tags }: (typeof entries)[number]): number {
    if (tags.every((tag) => possibleTags.includes(tag))) return 3;
    const leaks = (openLeaksByDataset(scene).get(id) ?? []).filter(({ tag }) => tags.includes(tag.name));
    return Math.min(2, ...leaks.slice(0, 1).map(({ certainty }) => CERTAINTIES.indexOf(certainty)));
  }
  return {
    kind: 'bars',
    title,
    type: 'count',
    series: SERIES,
    bars: [...Map.groupBy(entries, ({ label }) => label)]
      .sort(([, a], [, b]) => b.length - a.length)
      .map(([label, own]) => {
        const series = own.map(seriesOf);
        return { label, values: SERIES.map((_, at) => series.filter((each) => each === at).length) };
      }),
  };
}

export function complianceReport(context: Context, { cluster, tag }: ComplianceQuery): ReportBody {
  const connection = subjectOf(context, cluster);
  const scene = loadScene(context, [connection]);
  assertFollowed(context.store, scene.connections, tag);
  const tags = sensitiveTags(scene, tag);
  const datasets = sensitiveDatasets(scene, connection.name, tag);
  const rows = datasetRows(scene, connection, tags, datasets);
  const leaks = leaksOn(scene, connection.name, tag).map((leak) => describeLeak(scene, leak));
  const open = (certainty: Leak['certainty']) =>
    leaks.filter((leak) => !leak.accepted && leak.certainty === certainty).length;
  const certain = datasets.filter((dataset) => !isGuess(dataset));
  const certainRows = rows.slice(0, certain.length);
  const unknownRetention = certain.filter(({ id }, at) => {
    const table = scene.stores.catalogued.get(id);
    return rows[at]?.cells.retentionMs === null && !(table && isVirtual(table));
  });
  const figure = (
    key: string,
    label: string,
    value: number,
    note: string,
    isConcern = false,
  ): ReportFigure => ({
    key,
    label,
    type: 'count',
    value,
    note,
    ...(isConcern && value > 0 && { mark: 'concern' }),
  });
  const fields = new Set(
    tags.flatMap(({ carriers }) =>
      certain.flatMap(({ id }) =>
        (carriers.get(id) ?? []).flatMap(({ path, certain: isSure }) =>
          path && isSure ? `${id}#${path}` : [],
        ),
      ),
    ),
  );
  const named = tags[0]?.name ?? tag;
  return {
    title: tag === undefined ? 'Compliance report' : `Compliance report: ${named}`,
    scope: `The topics of ${connection.name} and the stores beside it that hold ${
      tag === undefined
        ? `sensitive data${
            tags.length > 0
              ? ` (${formatSome(
                  tags.map(({ name }) => name),
                  6,
                )})`
              : ''
          }`
        : `${named} data`
    }, by a tag of their own or through the lineage.`,
    figures: [
      figure(
        'datasets',
        'Sensitive datasets',
        certain.length,
        `${datasets.length - certain.length} more possible`,
      ),
      figure('fields', 'Sensitive fields', fields.size, 'tagged or inherited'),
      figure(
        'leaks',
        'Open, certain leaks',
        open('certain'),
        `${open('permitted')} permitted, ${open('possible')} possible, ${leaks.filter(({ accepted }) => accepted).length} accepted`,
        true,
      ),
      figure(
        'unowned',
        'Without an owner',
        certain.filter(({ owner }) => owner === null).length,
        `of ${plural(certain.length, 'dataset')}`,
        true,
      ),
      figure(
        'unlimited',
        'Kept without limit',
        certainRows.filter(({ cells }) => cells.retentionMs === -1).length,
        `not known for ${unknownRetention.length} more`,
        true,
      ),
    ],
    charts:
      datasets.length === 0
        ? []
        : [
            chartOf(
              scene,
              'Datasets by tag',
              datasets.flatMap((dataset) => dataset.tags.map((label) => ({ label, dataset, tags: [label] }))),
            ),
            chartOf(
              scene,
              'Datasets by owner',
              datasets.map((dataset) => ({
                label: dataset.owner ?? '(no owner)',
                dataset,
                tags: dataset.tags,
              })),
            ),
          ],
    tables: [
      {
        key: 'datasets',
        title: 'Sensitive datasets',
        layout: 'cards',
        columns: DATASET_COLUMNS,
        rows,
        empty:
          'Nothing is tagged as sensitive. That does not show that there is no such data: scan the topics, and review the findings.',
      },
      leakTable(leaks),
      rulingTable(scene, tag),
    ],
    caveats: limitsOf(scene, [connection], datasets),
  };
}
