import { Prices } from '../../../../shared/contract/reports.ts';
import { currentFields } from '../../governance/derive.ts';
import type { Store } from '../../store/store.ts';

export const PRICES_ID = 'prices://default';

/** `headwater set` writes every value as text. */
const asNumber = (value: unknown) =>
  typeof value === 'string' && /^\d+(\.\d+)?$/.test(value) ? Number(value) : value;

/** Anyone may have written them: a value that is no price counts as not set, and is named in `doubtful`. */
export function readPrices(store: Store, workspace: number | null): { prices: Prices; doubtful: string[] } {
  const fields = currentFields(store, workspace, PRICES_ID);
  const doubtful: string[] = [];
  const entries = Object.entries(Prices.shape).map(([name, schema]) => {
    const { value = null, conflict = false } = fields.find(({ field }) => field === name) ?? {};
    const parsed = schema.safeParse(asNumber(value));
    if (conflict || !parsed.success) doubtful.push(name);
    return [name, parsed.data ?? null];
  });
  return { prices: Object.fromEntries(entries) as Prices, doubtful };
}
