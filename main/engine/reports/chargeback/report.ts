import type {
  Item,
  ReportBody,
  ReportColumn,
  ReportFigure,
  ReportRow,
} from '../../../../shared/contract/report-model.ts';
import type { ChargebackQuery, Prices } from '../../../../shared/contract/reports.ts';
import { kafkaId, namedId, type KafkaKind } from '../../../../shared/ids.ts';
import { fail } from '../../../../shared/problem.ts';
import { numberFormat } from '../../../../shared/wording/report.ts';
import { DAY_MS } from '../../../../shared/time.ts';
import type { Subject } from '../../audit/subject.ts';
import { toEntity } from '../../catalog/entities.ts';
import type { Context } from '../../context.ts';
import { readParts } from '../../discovery/parts.ts';
import { keptSince, monthStart } from '../usage/buckets.ts';
import { loadUsage, type Period, type Usage } from '../usage/load.ts';
import { WATCHED_MS } from '../usage/record.ts';
import { allocate, totalOf, type Amounts } from './allocate.ts';
import { chargebackCaveats } from './caveats.ts';
import { cellsOf, type Basis } from './cells.ts';
import { chargebackCharts } from './charts.ts';
import { COLUMNS, columnsOf } from './columns.ts';
import { linesOf } from './lines.ts';
import { readPrices } from './prices.ts';

const GIB = 2 ** 30;
const MONTH_MS = 30 * DAY_MS;
const UNOWNED = 'unowned';

function periodOf({ month, days, from, to }: ChargebackQuery, nowMs: number): Period {
  if (month && (from ?? to))
    fail('bad-input', 'The period is given twice.', 'Give a month, or a start and an end.');
  const monthMs = month ? Date.parse(`${month}-01T00:00Z`) : null;
  const toMs = Math.min(nowMs, monthMs !== null ? monthStart(monthMs, 1) : to ? Date.parse(to) : nowMs);
  const fromMs = monthMs ?? (from ? Date.parse(from) : toMs - Math.ceil(days * DAY_MS));
  if (fromMs >= toMs)
    fail('bad-input', 'The period starts after its end, or in the future.', 'Choose an earlier start.');
  if (fromMs < keptSince(nowMs))
    fail(
      'bad-input',
      'Usage is kept for 24 months, and the period starts before that.',
      'Choose a later start.',
    );
  return { fromMs, toMs };
}

function extentOf({ metered }: Usage, { fromMs, toMs }: Period): Basis['metered'] {
  if (!metered) return 'none';
  if (metered.fromMs <= fromMs && toMs - metered.toMs <= WATCHED_MS) return 'all';
  // A few quiet minutes say nothing of a period.
  return metered.toMs - metered.fromMs < WATCHED_MS ? 'none' : 'part';
}

const weightOf = ({ amounts }: { amounts: Amounts }) => [
  amounts.storageCost + amounts.inCost + amounts.outCost,
  amounts.meanStored + amounts.inBytes + amounts.outBytes,
];

function largestFirst(a: { amounts: Amounts }, b: { amounts: Amounts }): number {
  const [[costA = 0, bytesA = 0], [costB = 0, bytesB = 0]] = [weightOf(a), weightOf(b)];
  return costB - costA || bytesB - bytesA;
}

const withCells = ({ cells, marks }: ReportRow, more: ReportRow['cells']): ReportRow => ({
  cells: { ...more, ...cells },
  marks,
});

function figureOf(
  { cells, marks }: ReportRow,
  { key, label, type }: ReportColumn,
  absent?: string,
): ReportFigure {
  const value = cells[key];
  return {
    key,
    label,
    type: type === 'money' ? type : 'bytes',
    value: typeof value === 'number' ? value : null,
    mark: marks?.[key],
    absent,
  };
}

export function chargebackReport(
  { store, now }: Context,
  connection: Subject,
  query: ChargebackQuery,
): ReportBody {
  const { by } = query;
  const period = periodOf(query, Date.parse(now()));
  const usage = loadUsage(store, connection, period);
  const shared = readPrices(store, connection.workspace);
  const given = Object.entries(query.prices ?? {}).filter(([, value]) => value !== undefined);
  const prices: Prices = { ...shared.prices, ...Object.fromEntries(given) };
  const { storagePerGibMonth, inPerGib, outPerGib } = prices;
  const currency = prices.currency ?? undefined;
  const parts = readParts(store, connection.key);
  const groups = parts.find(({ part }) => part === 'groups')?.state;
  const basis: Basis = {
    metered: extentOf(usage, period),
    readers: groups === 'ok' ? 'all' : groups === 'partial' ? 'part' : 'none',
    priced: {
      storageCost: storagePerGibMonth !== null,
      inCost: inPerGib !== null,
      outCost: outPerGib !== null,
    },
    centsPerUnit: 10 ** (numberFormat(currency).resolvedOptions().maximumFractionDigits ?? 2),
  };
  const isPriced = Object.values(basis.priced).includes(true);
  const perByte = (price: number | null) => ((price ?? 0) * basis.centsPerUnit) / GIB;
  const accounts = allocate(linesOf(store, connection, usage.uses, by), {
    storageCost: (perByte(storagePerGibMonth) * (period.toMs - period.fromMs)) / MONTH_MS,
    inCost: perByte(inPerGib),
    outCost: perByte(outPerGib),
  }).sort((a, b) => Number(a.payer === null) - Number(b.payer === null) || largestFirst(a, b));

  const named = (payer: string | null): Item =>
    payer !== null && by === 'team' ? toEntity(namedId('team', payer), connection.name) : (payer ?? UNOWNED);
  const linked = (kind: KafkaKind, name: string) =>
    toEntity(kafkaId(connection.clusterId, kind, name), connection.name);
  const span = { from: new Date(period.fromMs).toISOString(), to: new Date(period.toMs).toISOString() };
  const terms = { ...span, currency: prices.currency };
  const rows = accounts.map(({ payer, amounts, shares }) =>
    withCells(
      cellsOf(
        amounts,
        shares.map(({ line }) => line.use),
        basis,
      ),
      {
        name: named(payer),
        unowned: payer === null,
        ...terms,
      },
    ),
  );
  const total = cellsOf(totalOf(accounts), usage.uses, basis);
  const details = accounts
    .flatMap(({ payer, shares }) => shares.map(({ line, amounts }) => ({ payer, amounts, ...line })))
    .sort(largestFirst)
    .map(({ payer, amounts, use, payers }) =>
      withCells(cellsOf(amounts, [use], basis), {
        topic: linked('topic', use.topic),
        group: use.reader === null ? null : linked('group', use.reader),
        name: named(payer),
        share: 1 / Math.max(1, payers.length),
      }),
    );

  const columns = columnsOf(by, isPriced);
  const unobserved = basis.metered === 'none' ? 'unobserved' : undefined;
  const meteredMs = usage.metered ? usage.metered.toMs - usage.metered.fromMs : 0;

  return {
    title: `Chargeback by ${by}`,
    scope: 'Storage with replicas, and traffic in and out, of every visible topic.',
    period: span,
    currency,
    figures: [
      figureOf(total, COLUMNS.cost, isPriced ? undefined : 'no prices'),
      figureOf(total, COLUMNS.storageBytes),
      figureOf(total, COLUMNS.inBytes, unobserved),
      figureOf(total, COLUMNS.outBytes, unobserved),
      {
        key: 'observedShare',
        label: 'Traffic measured',
        type: 'share',
        value: basis.metered === 'all' ? 1 : meteredMs / (period.toMs - period.fromMs),
        note: 'of the period',
      },
    ],
    charts: chargebackCharts({ rows, by, isPriced, usage }),
    tables: [
      {
        key: 'charges',
        title: `By ${by}`,
        columns: columns.charges,
        rows,
        total: withCells(total, { name: 'Total', ...terms }),
        empty: 'No topic is visible.',
      },
      {
        key: 'topics',
        title: 'Topics',
        columns: columns.topics,
        rows: details.filter(({ cells }) => cells.group === null),
        empty: 'No topic is visible.',
      },
      {
        key: 'readers',
        title: 'Readers',
        columns: columns.readers,
        rows: details.filter(({ cells }) => cells.group !== null),
        empty: unobserved
          ? 'Reading is unobserved in this period.'
          : 'No commit was seen to advance in this period.',
      },
    ],
    caveats: chargebackCaveats({ usage, period, basis, by, prices, doubtful: shared.doubtful, parts }),
  };
}
