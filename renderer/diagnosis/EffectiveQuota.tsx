import { useState } from 'react';
import { describeQuota, describeRule } from '../../shared/wording/quota.ts';
import { useQuery } from '../api/use-query.ts';
import { useClusters } from '../clusters/store.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Card } from '../ui/layout.tsx';
import { ProblemNotice } from '../ui/Notice.tsx';
import { TextEntry } from '../ui/TextEntry.tsx';

function EffectiveQuotaDialog({ onClose }: { onClose: () => void }) {
  const cluster = useClusters((state) => state.scope);
  const [user, setUser] = useState('');
  const [clientId, setClientId] = useState('');
  const { data, problem } = useQuery(
    'quotas.effective',
    { cluster, user: user || null, clientId: clientId || null },
    { keepPrevious: true },
  );
  return (
    <Dialog
      title="Effective quota"
      description="The rule that a broker applies to one client. Leave out what you do not know."
      submitLabel="Close"
      cancelLabel={null}
      onSubmit={async () => onClose()}
      onClose={onClose}
    >
      <div className="field-pairs">
        <TextEntry label="User" autoFocus value={user} onChange={setUser} />
        <TextEntry label="Client id" value={clientId} onChange={setClientId} />
      </div>
      {problem && <ProblemNotice problem={problem} />}
      {data && (
        <Card>
          <ul className="card-list" aria-label="Effective quotas">
            {data.map((quota) => (
              <li key={quota.key}>
                <div className="grow">
                  <code>{quota.key}</code>
                  <p>{describeQuota(quota)}</p>
                  {quota.overridden.length > 0 && (
                    <p className="muted">It wins over {quota.overridden.map(describeRule).join(', and ')}.</p>
                  )}
                </div>
              </li>
            ))}
          </ul>
        </Card>
      )}
    </Dialog>
  );
}

export function EffectiveQuotaButton() {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button onClick={() => setOpen(true)}>Effective quota…</Button>
      {open && <EffectiveQuotaDialog onClose={() => setOpen(false)} />}
    </>
  );
}
