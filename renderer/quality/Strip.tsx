import type { Period } from '../../shared/contract/quality.ts';
import { plural } from '../../shared/format.ts';
import type { CheckKind } from '../../shared/metadata/quality-checks.ts';
import { formatFigure, STATE_LABELS } from '../../shared/wording/quality.ts';

const STATES = ['ok', 'breach', 'unknown', 'unobserved'] as const;
const moment = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

function describePeriod(
  { from, to, state, runs, breaches, figure }: Period,
  kind: CheckKind | undefined,
): string {
  const found = [
    STATE_LABELS[state],
    runs > 0 && (breaches > 0 ? `${breaches} of ${plural(runs, 'run')}` : plural(runs, 'run')),
    kind && figure !== null && formatFigure(kind, figure),
  ];
  return `${moment.formatRange(new Date(from), new Date(to))}\n${found.filter(Boolean).join(' · ')}`;
}

export function Strip({ periods, kind }: { periods: Period[]; kind: CheckKind | undefined }) {
  const counts = STATES.map((state) => `${periods.filter((each) => each.state === state).length} ${state}`);
  return (
    <div className="quality-strip" role="img" aria-label={`History, in periods: ${counts.join(', ')}`}>
      {periods.map((period) => (
        <span
          key={period.from}
          className="quality-period"
          data-state={period.state}
          title={describePeriod(period, kind)}
        />
      ))}
    </div>
  );
}

export const StripLegend = () => (
  <p className="row muted quality-legend">
    <span className="grow">History holds this computer’s runs, oldest first.</span>
    {STATES.map((state) => (
      <span key={state} className="row tight">
        <span className="quality-period" data-state={state} />
        {STATE_LABELS[state]}
      </span>
    ))}
  </p>
);
