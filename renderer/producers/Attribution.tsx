import { useState } from 'react';
import { CLAIM_LISTS } from '../../shared/metadata/app-fields.ts';
import type { NextStep, Producer } from '../../shared/contract/producers.ts';
import { AppLink } from '../apps/labels.tsx';
import { RegisterDialog } from '../apps/RegisterDialog.tsx';
import { Clues, GradeBadge } from '../evidence/labels.tsx';
import { RequestLogButton } from '../request-log/RequestLogButton.tsx';
import { navigate } from '../shell/navigation.ts';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';

function StepButton({
  producer: { cluster, topic },
  step: { kind, claim },
}: {
  producer: Producer;
  step: NextStep;
}) {
  const [registering, setRegistering] = useState(false);
  if (kind === 'request-log') return <RequestLogButton cluster={cluster} topic={topic} />;
  if (kind === 'ingest')
    return <Button onClick={() => navigate({ page: 'sources', cluster, tab: 'logs' })}>Ingest a log…</Button>;
  if (kind !== 'claim' && kind !== 'register') return null;
  const initial = { outputs: [topic], ...(claim && { [CLAIM_LISTS[claim.kind]]: [claim.name] }) };
  return (
    <>
      <Button onClick={() => setRegistering(true)}>Register…</Button>
      {registering && (
        <RegisterDialog cluster={cluster} initial={initial} onClose={() => setRegistering(false)} />
      )}
    </>
  );
}

/** Why a producer is put down to its application, or else who it could be and what would tell. */
export function Attribution({ producer }: { producer: Producer }) {
  const { cluster, evidence, candidates, nextStep } = producer;
  return (
    <div className="stack card-body">
      {evidence.length > 0 && <Clues clues={evidence} />}
      {candidates.map(({ app, owner, known, grade, evidence: clues }) => (
        <details key={app} open={candidates.length <= 3} className="candidate">
          <summary>
            Perhaps <strong>{known ? <AppLink cluster={cluster} name={app} /> : app}</strong>
            {owner !== null && <span className="soft"> of {owner}</span>} <GradeBadge grade={grade} />
          </summary>
          <Clues clues={clues} />
        </details>
      ))}
      {nextStep && (
        <Notice
          tone="accent"
          title="What would tell:"
          action={<StepButton producer={producer} step={nextStep} />}
        >
          {nextStep.text}
        </Notice>
      )}
    </div>
  );
}
