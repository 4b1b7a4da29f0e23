import { Pencil, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Quota } from '../../shared/contract/catalog.ts';
import {
  ADDRESS_QUOTA,
  QUOTA_KEYS,
  type QuotaEntity,
  type QuotaPart,
} from '../../shared/contract/changes.ts';
import { fail } from '../../shared/problem.ts';
import { describeRule, limitAsTyped, parseLimit } from '../../shared/wording/quota.ts';
import { ClusterSelect, useOneCluster } from '../clusters/ClusterSelect.tsx';
import { IconButton } from '../ui/Button.tsx';
import { actionsColumn } from '../ui/columns.tsx';
import { openDialog } from '../ui/DialogHost.tsx';
import { SelectEntry } from '../ui/SelectEntry.tsx';
import { TextEntry } from '../ui/TextEntry.tsx';
import { useForm } from '../ui/use-form.ts';
import { ChangeDialog, openChange, type ChangeProps } from './ChangeDialog.tsx';

const LIMITS: Record<string, [label: string, example: string]> = {
  producer_byte_rate: ['Produce, bytes a second', '1 MiB'],
  consumer_byte_rate: ['Consume, bytes a second', '10 MiB'],
  request_percentage: ['Request time, % of one thread', '200'],
  controller_mutation_rate: ['Partitions created or deleted a second', '10'],
  [ADDRESS_QUOTA]: ['New connections a second', '100'],
};

const PART_LABELS: Record<QuotaPart, string> = { user: 'User', clientId: 'Client id', ip: 'Address' };

const entityOf = ({ user, clientId, ip, defaults }: Quota): QuotaEntity => ({
  user,
  clientId,
  ip,
  defaults: defaults as QuotaPart[],
});

const SCOPES = [
  { value: 'user', label: 'A user' },
  { value: 'clientId', label: 'A client id' },
  { value: 'user clientId', label: 'A user with a client id' },
  { value: 'ip', label: 'An address' },
] as const;

interface QuotaDialogProps extends Omit<ChangeProps, 'cluster'> {
  cluster?: string;
  /** The rule to edit, which then cannot be aimed at anyone else. */
  rule?: Quota;
  /** What a new rule starts with. */
  initial?: Partial<Record<QuotaPart, string | null>> & { values?: Record<string, number> };
  /** Only these limits are offered. */
  keys?: string[];
  intro?: ReactNode;
}

export function QuotaDialog({
  cluster: given,
  rule,
  initial = {},
  keys: offered,
  intro,
  ...props
}: QuotaDialogProps) {
  const [form, bind] = useForm({
    cluster: useOneCluster(given) ?? '',
    scope: (initial.user && initial.clientId
      ? 'user clientId'
      : initial.clientId
        ? 'clientId'
        : 'user') as (typeof SCOPES)[number]['value'],
    user: initial.user ?? '',
    clientId: initial.clientId ?? '',
    ip: '',
  });
  const [typed, setTyped] = useState(() =>
    Object.fromEntries(
      Object.entries(rule?.values ?? initial.values ?? {}).map(([key, value]) => [
        key,
        limitAsTyped(key, value),
      ]),
    ),
  );
  const parts = form.scope.split(' ') as QuotaPart[];
  const isDefault = (part: QuotaPart) => form[part].trim() === '<default>';
  const entity = rule
    ? entityOf(rule)
    : {
        ...Object.fromEntries(parts.flatMap((part) => (isDefault(part) ? [] : [[part, form[part].trim()]]))),
        defaults: parts.filter(isDefault),
      };
  const keys = offered ?? ((rule ? rule.ip !== null : form.scope === 'ip') ? [ADDRESS_QUOTA] : QUOTA_KEYS);

  function values(): Record<string, number | null> {
    // Only what was edited is sent, so a limit that someone else changed meanwhile stays theirs.
    const edited = keys.flatMap((key) => {
      const value = typed[key]?.trim() ? parseLimit(key, typed[key]) : null;
      return value === (rule?.values[key] ?? null) ? [] : [[key, value] as const];
    });
    return edited.length > 0
      ? Object.fromEntries(edited)
      : fail('bad-input', rule ? 'No limit is changed.' : 'No limit is given.', 'Type one, such as 1 MiB.');
  }

  return (
    <ChangeDialog
      {...props}
      cluster={form.cluster}
      title={rule ? `Edit the quota of ${describeRule(rule)}` : 'Set a quota'}
      ready={Boolean(rule) || parts.every((part) => form[part].trim())}
      change={() => ({ kind: 'quota-set', entity, values: values() })}
    >
      {intro}
      {!given && <ClusterSelect {...bind('cluster')} />}
      {!rule && (
        <>
          <SelectEntry label="For" options={SCOPES} {...bind('scope')} />
          <div className="field-pairs">
            {parts.map((part) => (
              <TextEntry
                key={part}
                label={PART_LABELS[part]}
                hint="Or <default>, for each that has no rule."
                {...bind(part)}
              />
            ))}
          </div>
        </>
      )}
      <div className="field-pairs">
        {keys.map((key) => (
          <TextEntry
            key={key}
            label={LIMITS[key]?.[0] ?? key}
            placeholder={`No limit, or as in ${LIMITS[key]?.[1]}`}
            value={typed[key] ?? ''}
            onChange={(value) => setTyped({ ...typed, [key]: value })}
          />
        ))}
      </div>
      <p className="muted">Each limit applies on each broker.</p>
    </ChangeDialog>
  );
}

export const QUOTA_ACTIONS = actionsColumn<Quota>(68, (rule) => {
  const whose = `the quota of ${describeRule(rule)}`;
  return (
    <>
      <IconButton
        small
        icon={Pencil}
        label={`Edit ${whose}`}
        onClick={() =>
          openDialog((close) => <QuotaDialog cluster={rule.cluster} rule={rule} onClose={close} />)
        }
      />
      <IconButton
        small
        icon={Trash2}
        label={`Delete ${whose}`}
        onClick={() =>
          openChange(`Delete ${whose}`, rule.cluster, { kind: 'quota-delete', entity: entityOf(rule) })
        }
      />
    </>
  );
});
