// Right, unknown and wrong for each level of evidence. docs/performance.md has the method.
import { inScratch } from '../demo/scratch.ts';
import { ensureBuild } from '../setup/build.ts';
import { countOf, describeLine, measureAttribution, shareRight } from './attribution/measure.ts';

await ensureBuild(['main']);
const outcomes = await inScratch(measureAttribution);
const shown = process.argv.includes('--explain') ? ['wrong', 'unknown'] : ['wrong'];

console.log(
  '| Evidence | Right | Unknown | Rightly unnamed | Wrong | Right, of those with a name | Right, of the transactional |',
);
console.log('|---|---|---|---|---|---|---|');
for (const outcome of outcomes) {
  const counts = (['right', 'unknown', 'withheld', 'wrong'] as const).map((verdict) =>
    countOf(outcome, verdict),
  );
  const transactional = {
    ...outcome,
    lines: outcome.lines.filter(({ truth }) => truth.writers.every(({ kind }) => kind === 'transactional')),
  };
  const shares = [outcome, transactional].map((each) => `${Math.floor(100 * shareRight(each))}%`);
  console.log(`| ${[outcome.level.name, ...counts, ...shares].join(' | ')} |`);
  if (countOf(outcome, 'wrong') > 0 || shareRight(outcome) < (outcome.level.target ?? 0))
    process.exitCode = 1;
}
for (const { level, lines } of outcomes)
  for (const line of lines)
    if (shown.includes(line.verdict)) console.log(`${level.name}: ${describeLine(line)}`);
