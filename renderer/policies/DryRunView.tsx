import type { DryRun } from '../../shared/contract/policies.ts';
import { formatSome } from '../../shared/format.ts';
import { PlanView } from '../changes/PlanView.tsx';
import { Notice } from '../ui/Notice.tsx';
import './policies.css';

const MOST_SHOWN = 100;

export function DryRunView({ dryRun: { of, plans, work, entities } }: { dryRun: DryRun }) {
  const failures = [
    ...Map.groupBy(
      entities.filter(({ state }) => state === 'failed'),
      ({ detail }) => detail,
    ),
  ];
  const outside = entities.filter(({ state }) => state === 'outside').map(({ name }) => name);
  const isUnused = of !== 'withdraw' && entities.length === 0;
  return (
    <>
      {failures.slice(0, MOST_SHOWN).map(([detail, some]) => (
        <Notice key={detail} tone="danger" title={`${formatSome(some.map(({ name }) => name))}:`}>
          {detail}
        </Notice>
      ))}
      {plans.map((plan) => (
        <section key={plan.fingerprint} className="policy-plan stack">
          <h3>{plan.title.replace(/ \(policy [^)]*\)$/, '')}</h3>
          <PlanView plan={plan} />
        </section>
      ))}
      {work.length > 0 && (
        <section>
          <h3>What it keeps doing</h3>
          <ul className="affected" aria-label="What it keeps doing" tabIndex={0}>
            {work.slice(0, MOST_SHOWN).map(({ name, text }, at) => (
              <li key={at}>
                <strong>{name}</strong>
                <span className="grow soft">{text}</span>
              </li>
            ))}
            {work.length > MOST_SHOWN && <li className="muted">and {work.length - MOST_SHOWN} more</li>}
          </ul>
        </section>
      )}
      {plans.length + failures.length === 0 && (
        <Notice
          tone={isUnused ? 'neutral' : 'ok'}
          title={isUnused ? 'Nothing that it applies to has the tag.' : 'There is nothing to change.'}
        />
      )}
      {outside.length > 0 && (
        <Notice tone="warning" title={`Left out: ${formatSome(outside)}.`}>
          The approved scope does not cover that.
        </Notice>
      )}
    </>
  );
}
