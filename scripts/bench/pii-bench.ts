// Precision and recall of the personal-data scan on generated topics. docs/performance.md has the method.
import { parseArgs } from 'node:util';
import { PII_KINDS, type PiiKind } from '../../shared/metadata/pii.ts';
import { generate } from '../../tests/pii/generate.ts';
import { judgeAll, LOOSE_KINDS, scoreOf, type Outcome } from '../../tests/pii/score.ts';

const ROUNDS = 30;
const SIZES = [10, 50, 200];

const { values: flags } = parseArgs({
  options: { tuning: { type: 'boolean' }, errors: { type: 'boolean' } },
  strict: false,
});
const split = flags.tuning ? 'tuning' : 'held-out';
const topics = [...generate(split, ROUNDS, SIZES)];
const outcomes = judgeAll(topics);
const fields = topics.flatMap(({ planted }) => planted);
const harmless = fields.filter((each) => each.case.kind === null).length;
const fixed = PII_KINDS.filter((kind) => !LOOSE_KINDS.includes(kind));

function row(label: string, some: Outcome[], kinds: PiiKind[]): string {
  const { found, missed, wrong, precision, recall } = scoreOf(some, kinds);
  return `| ${[label, found, missed, wrong, precision.toFixed(3), recall.toFixed(3)].join(' | ')} |`;
}

const lines = [
  `Personal data, ${split} set: ${topics.length} topics, ${fields.length} fields, ${harmless} of them hard negatives`,
  '| Kind | Found | Missed | Wrong | Precision | Recall |',
  '| --- | --: | --: | --: | --: | --: |',
  ...[...fixed, ...LOOSE_KINDS].map((kind) => row(kind, outcomes, [kind])),
  row('Fixed forms', outcomes, fixed),
  row(
    'Fixed forms, meaningless name',
    outcomes.filter(({ planted }) => planted?.isMeaningless),
    fixed,
  ),
  row(
    'Fixed forms, 10 records',
    outcomes.filter(({ records }) => records === 10),
    fixed,
  ),
  row(
    'The other kinds, meaningless name',
    outcomes.filter(({ planted }) => planted?.isMeaningless),
    LOOSE_KINDS,
  ),
];
if (flags.errors) {
  const errors = Map.groupBy(
    outcomes.filter(({ result }) => result !== 'found'),
    ({ result, kind, planted }) => `${result} ${kind}: ${planted?.case.label}`,
  );
  for (const [what, each] of errors)
    lines.push(
      `${what}: ${each.map(({ planted, records }) => `${planted?.name} ${planted?.locale} ${records}`).join(', ')}`,
    );
}
console.log(lines.join('\n'));
