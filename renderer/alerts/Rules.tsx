import { Pencil, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { ALERT_KINDS, describeCoverage, describeRule } from '../../shared/wording/alert.ts';
import type { AlertRule } from '../../shared/contract/alerts.ts';
import { act } from '../api/act.ts';
import { ClusterLink } from '../clusters/labels.tsx';
import { useHasSeveralClusters } from '../clusters/store.ts';
import { Badge } from '../ui/Badge.tsx';
import { IconButton } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Switch } from '../ui/inputs.tsx';
import { Card, Scroll } from '../ui/layout.tsx';
import { RuleDialog } from './RuleDialog.tsx';

function Row({ rule }: { rule: AlertRule }) {
  const { id, kind, cluster, enabled, coverage } = rule;
  const [open, setOpen] = useState<'edit' | 'remove'>();
  const close = () => setOpen(undefined);
  const several = useHasSeveralClusters();
  const text = describeRule(rule);
  return (
    <li>
      <div className="grow">
        <div className="row wrap">
          <strong>{text}</strong>
          <Badge>{ALERT_KINDS[kind].label}</Badge>
          {enabled && coverage?.matched === 0 && <Badge tone="warning">Covers nothing</Badge>}
        </div>
        <p className="soft">{describeCoverage(rule)}</p>
      </div>
      {several && <ClusterLink name={cluster} />}
      <Switch checked={enabled} onChange={(on) => void act('alerts.edit', { id, enabled: on })}>
        On
      </Switch>
      <IconButton small icon={Pencil} label={`Edit: ${text}`} onClick={() => setOpen('edit')} />
      <IconButton small icon={Trash2} label={`Remove: ${text}`} onClick={() => setOpen('remove')} />
      {open === 'edit' && <RuleDialog rule={rule} onClose={close} />}
      {open === 'remove' && (
        <Dialog
          danger
          title="Remove this rule?"
          description={`${text}. Its open incidents are closed, and its past ones are kept.`}
          submitLabel="Remove"
          onSubmit={() => act('alerts.remove', { id })}
          onClose={close}
        />
      )}
    </li>
  );
}

export const Rules = ({ rules }: { rules: AlertRule[] }) => (
  <Scroll>
    <Card>
      <ul className="card-list" aria-label="Rules">
        {rules.map((rule) => (
          <Row key={rule.id} rule={rule} />
        ))}
      </ul>
    </Card>
  </Scroll>
);
