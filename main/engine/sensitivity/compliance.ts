// The compliance report: where sensitive data is, who can get at it, and what the evidence does not cover.
import type {
  BarChart,
  ReportBody,
  ReportFigure,
  ReportTable,
} from '../../../shared/contract/report-model.ts';
import type { ComplianceQuery } from '../../../shared/contract/reports.ts';
import type { Leak, SensitiveDataset } from '../../../shared/contract/sensitivity.ts';
import { formatSome, plural } from '../../../shared/format.ts';
import { formatInstant } from '../../../shared/report-wording.ts';
import { tagKey } from '../../../shared/sensitive.ts';
import { subjectOf } from '../audit/subject.ts';
import type { Context } from '../context.ts';
import { DATASET_COLUMNS, datasetRows, noted } from './compliance-rows.ts';
import { sensitiveDatasets } from './datasets.ts';
import { describeLeak } from './describe-leak.ts';
import { leaksOn } from './leaks.ts';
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

const rulingTable = (scene: Scene, only: string | undefined): ReportTable => ({
  key: 'rulings',
  title: 'Clearances and stops',
  note: "People's decisions that keep something off the list of leaks. Each entity's history says who made them.",
  empty: 'Nobody has cleared anything, or said that a tag stops.',
  columns: [
    { key: 'entity', label: 'For', type: 'text' },
    { key: 'tag', label: 'Tag', type: 'text' },
    { key: 'decision', label: 'Decision', type: 'text', wide: true },
  ],
  rows: scene.rulings
    .filter(({ tag }) => only === undefined || tagKey(tag) === tagKey(only))
    .map(({ subject, cluster, tag, reason }) => ({
      cells: {
        entity: noted(scene.entityOf(subject, cluster)),
        tag,
        decision: reason === null ? 'Cleared' : `It stops here: ${reason}`,
      },
    })),
});

const isGuess = ({ tags, possibleTags }: SensitiveDataset) => tags.length === possibleTags.length;

function chartOf(
  title: string,
  datasets: SensitiveDataset[],
  labelsOf: (dataset: SensitiveDataset) => [string, boolean][],
): BarChart {
  const entries = datasets.flatMap((dataset) =>
    labelsOf(dataset).map(([label, possible]) => ({
      label,
      series: possible ? 2 : Number(dataset.leaks > 0),
    })),
  );
  return {
    kind: 'bars',
    title,
    type: 'count',
    series: [
      { label: 'No open leak', hue: 'blue' },
      { label: 'With an open leak', hue: 'red' },
      { label: 'Only possibly sensitive', hue: 'grey' },
    ],
    bars: [...Map.groupBy(entries, ({ label }) => label)]
      .sort(([, a], [, b]) => b.length - a.length)
      .map(([label, own]) => ({
        label,
        values: [0, 1, 2].map((at) => own.filter(({ series }) => series === at).length),
      })),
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
        `${datasets.length - certain.length} more possibly are`,
      ),
      figure('fields', 'Sensitive fields', fields.size, 'tagged or inherited'),
      figure(
        'leaks',
        'Certain leaks',
        open('certain'),
        `${open('permitted')} permitted, ${open('possible')} possible`,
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
        'topics, compacted or never deleted',
        true,
      ),
    ],
    charts:
      datasets.length === 0
        ? []
        : [
            chartOf('Datasets by tag', datasets, (each) =>
              each.tags.map((name) => [name, each.possibleTags.includes(name)]),
            ),
            chartOf('Datasets by owner', datasets, (each) => [[each.owner ?? '(no owner)', isGuess(each)]]),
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
