import { useState } from 'react';
import type { PolicyDetail } from '../../shared/contract/policies.ts';
import { formatCount } from '../../shared/format.ts';
import { scopeDifference, textDifference } from '../../shared/policies/difference.ts';
import type { Problem } from '../../shared/problem.ts';
import { TargetCluster } from '../act/TargetCluster.tsx';
import { api } from '../api/client.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Switch } from '../ui/inputs.tsx';
import { ProblemNotice } from '../ui/Notice.tsx';
import { showToast } from '../ui/Toasts.tsx';
import { Lines } from './labels.tsx';
import { ListEntry } from './ListEntry.tsx';

const MOST_SHOWN = 500;

interface Props {
  policy: PolicyDetail;
  /** It then approves nothing, and copies the lines for a service's config. */
  forService?: boolean;
  onClose: () => void;
}

/** It shows `policy` as it was opened, so that what is approved is what was read. */
export function ApproveDialog({ onClose, forService, ...props }: Props) {
  const [policy, setPolicy] = useState(props.policy);
  const { cluster, name, offer, approval } = policy;
  const [patterns, setPatterns] = useState(approval?.scope.patterns ?? []);
  const [automatic, setAutomatic] = useState(policy.automatic);
  const [problem, setProblem] = useState<Problem>();
  const scope = scopeDifference(policy);

  async function approve(): Promise<void> {
    const fingerprint = offer?.fingerprint ?? '';
    const terms = { cluster, name, fingerprint, patterns, automatic };
    const reply = await api.call(forService ? 'duties.approval' : 'policies.approve', terms);
    if (reply.ok && 'yaml' in reply.value) {
      window.desktop.copyText(reply.value.yaml);
      showToast({
        tone: 'ok',
        title: 'Copied the approval',
        detail: "Paste it into the service's config, and restart that.",
      });
      return onClose();
    }
    if (reply.ok) {
      showToast({ tone: 'ok', title: `Approved ${name}`, detail: 'It runs while Headwater is open.' });
      return onClose();
    }
    setProblem(reply.problem);
    const latest = await api.call('policies.get', { cluster, name });
    if (latest.ok) setPolicy(latest.value);
  }

  return (
    <Dialog
      title={forService ? `Run ${name} in the service` : `Run ${name} from this computer?`}
      description={<TargetCluster name={cluster} />}
      submitLabel={forService ? 'Copy for its config' : 'Approve'}
      onSubmit={approve}
      onClose={onClose}
    >
      <div className="policy-dialog stack">
        <section>
          <h3>{policy.status === 'edited' ? 'Its text, against the approved one' : 'Its text'}</h3>
          <Lines label="Text" lines={textDifference(policy)} />
        </section>
        <section>
          <h3>What it may touch</h3>
          {scope.length > 0 ? (
            <Lines label="Scope" lines={scope.slice(0, MOST_SHOWN)} />
          ) : (
            <p className="soft">Nothing has the tag yet.</p>
          )}
          {scope.length > MOST_SHOWN && (
            <p className="muted">and {formatCount(scope.length - MOST_SHOWN)} more</p>
          )}
        </section>
        <ListEntry
          label="Also what is tagged later and fits"
          placeholder="orders*, shop/public.*"
          hint="Anyone on the team can add a tag. Anything else that gets it waits for another approval."
          value={patterns}
          onChange={setPatterns}
        />
        <div className="field">
          <Switch checked={automatic} onChange={setAutomatic}>
            Let changes apply by themselves
          </Switch>
          <p>
            Only in full mode, and only those that can be undone and need no name typed.{' '}
            {forService ? 'Otherwise the service makes none.' : 'Otherwise each waits for you.'}
          </p>
        </div>
        {problem && <ProblemNotice problem={problem} />}
      </div>
    </Dialog>
  );
}
