// Shares usage and its cost out among those who pay. All is in whole bytes and cents, so every sum is exact.

export const MEASURES = ['stored', 'meanStored', 'inBytes', 'outBytes', 'inRecords', 'outRecords'] as const;
export const COSTS = { storageCost: 'meanStored', inCost: 'inBytes', outCost: 'outBytes' } as const;

export type Measure = (typeof MEASURES)[number];
export type Cost = keyof typeof COSTS;
export type Amounts = Record<Measure | Cost, number>;

export interface Chargeable {
  usage: Record<Measure, number>;
  /** Several share it evenly. With none it is unowned. */
  payers: string[];
}

export interface Account<Line> {
  /** Null is the unowned account, which is always there. */
  payer: string | null;
  amounts: Amounts;
  shares: { line: Line; amounts: Amounts }[];
}

const COST_KEYS = Object.keys(COSTS) as Cost[];

/** Whole parts in proportion to the weights, by the largest remainder. They add up to the total. */
export function apportion(total: number, weights: number[]): number[] {
  const whole = weights.reduce((sum, weight) => sum + BigInt(weight), 0n);
  if (whole === 0n || total === 0) return weights.map(() => 0);
  const exact = weights.map((weight) => BigInt(total) * BigInt(weight));
  const parts = exact.map((each) => Number(each / whole));
  const left = parts.reduce((rest, part) => rest - part, total);
  const lucky = exact
    .map((each, at) => ({ at, remainder: each % whole }))
    .sort((a, b) => Number(b.remainder - a.remainder))
    .slice(0, left);
  const extra = new Set(lucky.map(({ at }) => at));
  return parts.map((part, at) => part + Number(extra.has(at)));
}

export function totalOf(all: { amounts: Amounts }[]): Amounts {
  const keys = [...MEASURES, ...COST_KEYS];
  return Object.fromEntries(
    keys.map((key) => [key, all.reduce((sum, { amounts }) => sum + amounts[key], 0)]),
  ) as Amounts;
}

/**
 * Each cost is rounded once, for the whole cluster, so it is the same in every grouping. It then goes to the accounts,
 * and from each to its lines: rounding lines first would lose the cost of many small topics.
 */
export function allocate<Line extends Chargeable>(
  lines: Line[],
  centsPerByte: Record<Cost, number>,
): Account<Line>[] {
  const shares = lines.flatMap((line) => {
    const payers = line.payers.length > 0 ? line.payers : [null];
    return payers.map((payer, at) => {
      const amounts = { ...line.usage, storageCost: 0, inCost: 0, outCost: 0 };
      for (const key of MEASURES) {
        const rest = line.usage[key] % payers.length;
        amounts[key] = (line.usage[key] - rest) / payers.length + Number(at < rest);
      }
      return { payer, line, amounts };
    });
  });
  const byPayer = Map.groupBy(shares, ({ payer }) => payer);
  if (!byPayer.has(null)) byPayer.set(null, []);
  const accounts = [...byPayer].map(([payer, own]) => ({ payer, shares: own, amounts: totalOf(own) }));
  const total = totalOf(accounts);

  for (const cost of COST_KEYS) {
    const charge = (cents: number, to: { amounts: Amounts }[]) => {
      const parts = apportion(
        cents,
        to.map(({ amounts }) => amounts[COSTS[cost]]),
      );
      for (const [at, { amounts }] of to.entries()) amounts[cost] = parts[at] ?? 0;
    };
    charge(Math.round(total[COSTS[cost]] * centsPerByte[cost]), accounts);
    for (const account of accounts) charge(account.amounts[cost], account.shares);
  }
  return accounts;
}
