import { ChartLine, Eye, GitMerge, Pencil, ScrollText, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { CheckStatus, Period } from '../../shared/contract/quality.ts';
import { describeSample, titleOf } from '../../shared/wording/quality.ts';
import { act } from '../api/act.ts';
import { api } from '../api/client.ts';
import { report, undoDecisions } from '../metadata/edit.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { Link } from '../ui/Link.tsx';
import { ApproveDialog } from './ApproveDialog.tsx';
import { CheckChart } from './CheckChart.tsx';
import { Checked, Samples, StateBadge } from './labels.tsx';
import { Strip } from './Strip.tsx';

interface CheckRowProps {
  status: CheckStatus;
  periods: Period[];
  onEdit: () => void;
  onApproved: () => void;
}

export function CheckRow({ status, periods, onEdit, onApproved }: CheckRowProps) {
  const { cluster, topic, name, check, policy, state, reason, result } = status;
  const [charted, setCharted] = useState(false);
  const [approving, setApproving] = useState(false);
  const title = titleOf(status);
  const sample = check && describeSample(check);
  const remove = async () =>
    report(
      await api.call('quality.remove', { cluster, topic, name }),
      `Removed the check ${name}`,
      (events) => void undoDecisions(events, cluster),
    );
  return (
    <li>
      <StateBadge state={state} />
      <div className="quality-text">
        <div className="row wrap">
          <strong>{title}</strong>
          {policy !== null && (
            <Link to={{ page: 'policy', cluster, name: policy }} className="quality-link">
              <Badge icon={ScrollText} title="A default of this policy">
                {policy}
              </Badge>
            </Link>
          )}
          {status.conflict && (
            <Badge
              tone="warning"
              icon={GitMerge}
              title="Two people edited it at once, and this is the later. Save it to settle that."
            >
              conflict
            </Badge>
          )}
        </div>
        <p className="soft">{reason}</p>
        {result && <Samples cluster={cluster} topic={topic} samples={result.samples} />}
        {sample && (
          <p className="row wrap">
            <span className="muted">Examines {sample}</span>
            {status.approved ? (
              <Button
                small
                variant="ghost"
                icon={Eye}
                onClick={() => void act('quality.approve', { cluster, topic, name, digest: null })}
              >
                Stop reading masked fields
              </Button>
            ) : (
              result?.masked && (
                <Button small icon={Eye} onClick={() => setApproving(true)}>
                  Approve…
                </Button>
              )
            )}
          </p>
        )}
      </div>
      <div>
        <Strip periods={periods} kind={check?.kind} />
        <p className="row muted quality-caption">{result && <Checked {...result} />}</p>
      </div>
      <div className="row tight quality-actions">
        {check && (
          <IconButton
            small
            icon={ChartLine}
            label={`Chart: ${title}`}
            aria-expanded={charted}
            onClick={() => setCharted(!charted)}
          />
        )}
        <IconButton
          small
          icon={Pencil}
          label={`${policy === null ? 'Edit' : 'Override'}: ${title}`}
          onClick={onEdit}
        />
        <IconButton
          small
          icon={Trash2}
          label={`Remove: ${title}`}
          disabled={policy !== null}
          onClick={() => void remove()}
        />
      </div>
      {charted && check && <CheckChart check={check} periods={periods} />}
      {approving && (
        <ApproveDialog status={status} onApproved={onApproved} onClose={() => setApproving(false)} />
      )}
    </li>
  );
}
