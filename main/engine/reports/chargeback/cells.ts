// Turns amounts into cells that say how far they can be trusted. A sum that is all unknown is null, never zero.
import type { Mark, ReportRow } from '../../../../shared/contract/report-model.ts';
import { Doubt } from '../usage/advance.ts';
import type { Use } from '../usage/load.ts';
import type { Amounts, Cost } from './allocate.ts';

export interface Basis {
  /** How much of the period lies between readings. With next to `none`, only traffic that was seen is a figure. */
  metered: 'none' | 'part' | 'all';
  /** Some groups could not be asked. */
  readers: 'none' | 'part' | 'all';
  priced: Record<Cost, boolean>;
  centsPerUnit: number;
}

interface Value {
  value: number | null;
  guessed: boolean;
  partial: boolean;
}

const UNKNOWN: Value = { value: null, guessed: false, partial: false };

const valueOf = (value: number, guessed: boolean, partial: boolean): Value => ({ value, guessed, partial });

/** With `lacking`, a part of the sum is unknown. */
const measured = (value: number, guessed: boolean, lacking: boolean): Value =>
  lacking && value === 0 ? UNKNOWN : valueOf(value, guessed, lacking);

function markOf({ guessed, partial }: Value): Mark | undefined {
  if (partial) return guessed ? 'estimateAtLeast' : 'atLeast';
  return guessed ? 'estimate' : undefined;
}

export function cellsOf(amounts: Amounts, uses: Use[], basis: Basis): Required<ReportRow> {
  const topics = uses.filter(({ reader }) => reader === null);
  const readers = uses.filter(({ reader }) => reader !== null);
  const has = (some: Use[], doubt: number) => some.some(({ doubts }) => doubts & doubt);
  const observed = (known: Value, ...extents: Basis['metered'][]): Value =>
    known.value === null || (extents.includes('none') && known.value === 0)
      ? UNKNOWN
      : { ...known, partial: known.partial || extents.some((extent) => extent !== 'all') };
  const bytesOf = (bytes: number, some: Use[]) =>
    measured(bytes, has(some, Doubt.BYTES_GUESSED), has(some, Doubt.BYTES_UNKNOWN));
  const costOf = (cost: Cost, of: Value): Value =>
    basis.priced[cost] && of.value !== null ? { ...of, value: amounts[cost] } : UNKNOWN;

  const meanStorageBytes = measured(
    amounts.meanStored,
    has(topics, Doubt.STORAGE_GUESSED),
    has(topics, Doubt.STORAGE_UNKNOWN),
  );
  const inBytes = observed(bytesOf(amounts.inBytes, topics), basis.metered);
  const outBytes = observed(bytesOf(amounts.outBytes, readers), basis.metered, basis.readers);
  const costs = {
    storageCost: costOf('storageCost', meanStorageBytes),
    inCost: costOf('inCost', inBytes),
    outCost: costOf('outCost', outBytes),
  };
  const known = Object.values(costs).filter(({ value }) => value !== null);
  const cost =
    known.length === 0
      ? UNKNOWN
      : valueOf(
          amounts.storageCost + amounts.inCost + amounts.outCost,
          known.some(({ guessed }) => guessed),
          known.length < Object.keys(costs).length || known.some(({ partial }) => partial),
        );
  const money = Object.entries({ ...costs, cost }).map(([key, each]): [string, Value] => [
    key,
    { ...each, value: each.value && each.value / basis.centsPerUnit },
  ]);
  const values = Object.entries({
    storageBytes: measured(
      amounts.stored,
      topics.some(({ storedGuessed }) => storedGuessed),
      topics.some(({ stored }) => stored === null),
    ),
    meanStorageBytes,
    inBytes,
    outBytes,
    inRecords: observed(valueOf(amounts.inRecords, false, false), basis.metered),
    outRecords: observed(valueOf(amounts.outRecords, false, false), basis.metered, basis.readers),
  }).concat(money);

  const row: Required<ReportRow> = { cells: {}, marks: {} };
  for (const [key, each] of values) {
    const mark = markOf(each);
    row.cells[key] = each.value;
    if (mark) row.marks[key] = mark;
  }
  return row;
}
