export interface Row {
  work: string;
  figure: string;
  baseline?: string;
  target?: { text: string; isMet: boolean };
}

export const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;

export const withinTwice = (ours: number, empty: number): Row['target'] => ({
  text: `${(ours / empty).toFixed(2)} times; at most 2`,
  isMet: ours <= 2 * empty,
});

export function tableOf(rows: Row[], baselines: string): string {
  const lines = rows.map(({ work, figure, baseline = '', target }) => {
    const verdict = target ? `${target.text}: ${target.isMet ? 'met' : '**missed**'}` : '';
    return `| ${work} | ${figure} | ${baseline} | ${verdict} |`;
  });
  return [`| Work | Headwater | ${baselines} | Target |`, '| --- | --- | --- | --- |', ...lines].join('\n');
}
