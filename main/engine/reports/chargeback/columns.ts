import type { ReportColumn } from '../../../../shared/contract/report-model.ts';
import type { ChargedBy } from '../../../../shared/contract/reports.ts';

const PAYERS = { team: 'Team', service: 'Service', tag: 'Tag' } as const;

const SHAPES = {
  name: { label: 'Payer', type: 'text' },
  unowned: { label: 'Unowned', type: 'flag', dataOnly: true },
  topic: { label: 'Topic', type: 'text', wide: true },
  group: { label: 'Group', type: 'text', wide: true },
  share: { label: 'Share', type: 'share' },
  storageBytes: { label: 'Stored now', type: 'bytes', hint: 'All replicas, at the last refresh' },
  meanStorageBytes: { label: 'Mean stored', type: 'bytes', hint: 'Over the period. This is what is charged' },
  inBytes: { label: 'Traffic in', type: 'bytes' },
  outBytes: { label: 'Traffic out', type: 'bytes' },
  inRecords: { label: 'Records in', type: 'count', dataOnly: true },
  outRecords: { label: 'Records out', type: 'count', dataOnly: true },
  storageCost: { label: 'Storage cost', type: 'money' },
  inCost: { label: 'In cost', type: 'money' },
  outCost: { label: 'Out cost', type: 'money' },
  cost: { label: 'Cost', type: 'money' },
  currency: { label: 'Currency', type: 'text', absent: '', dataOnly: true },
  from: { label: 'From', type: 'time', dataOnly: true },
  to: { label: 'To', type: 'time', dataOnly: true },
} satisfies Record<string, Omit<ReportColumn, 'key'>>;

type Key = keyof typeof SHAPES;

export const COLUMNS = Object.fromEntries(
  Object.entries(SHAPES).map(([key, shape]) => [key, { key, ...shape }]),
) as Record<Key, ReportColumn>;

/** Scripts get the same columns every time. People are spared those that say nothing. */
export function columnsOf(by: ChargedBy, isPriced: boolean) {
  const pick = (...keys: Key[]) =>
    keys.map((key): ReportColumn => {
      const column = COLUMNS[key];
      if (key === 'name') return { ...column, label: PAYERS[by] };
      const isIdle = (column.type === 'money' && !isPriced) || (key === 'share' && by !== 'tag');
      return isIdle ? { ...column, dataOnly: true } : column;
    });
  return {
    charges: pick(
      'name',
      'unowned',
      'storageBytes',
      'meanStorageBytes',
      'inBytes',
      'outBytes',
      'inRecords',
      'outRecords',
    ).concat(pick('storageCost', 'inCost', 'outCost', 'cost', 'currency', 'from', 'to')),
    topics: pick(
      'topic',
      'name',
      'share',
      'storageBytes',
      'meanStorageBytes',
      'inBytes',
      'inRecords',
      'storageCost',
      'inCost',
    ),
    readers: pick('group', 'topic', 'name', 'share', 'outBytes', 'outRecords', 'outCost'),
  };
}
