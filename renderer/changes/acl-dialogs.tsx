import { Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { describeAcl, patternOf } from '../../shared/wording/acl.ts';
import { CLUSTER_RESOURCE, OPERATIONS_ON } from '../../shared/contract/access.ts';
import type { Acl } from '../../shared/contract/catalog.ts';
import { inWords } from '../catalog/kinds.ts';
import { ClusterSelect, useOneCluster } from '../clusters/ClusterSelect.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { actionsColumn } from '../ui/columns.tsx';
import { openDialog } from '../ui/DialogHost.tsx';
import { Segmented, Switch } from '../ui/inputs.tsx';
import { SelectEntry } from '../ui/SelectEntry.tsx';
import { TextEntry } from '../ui/TextEntry.tsx';
import { useForm } from '../ui/use-form.ts';
import { ChangeDialog, openChange, type ChangeProps } from './ChangeDialog.tsx';

export type ResourceType = keyof typeof OPERATIONS_ON;

export const RESOURCE_TYPES = (['TOPIC', 'GROUP', 'CLUSTER', 'TRANSACTIONAL_ID'] as const).map((value) => ({
  value: value as ResourceType,
  label: inWords(value),
}));

const PERMISSIONS = [
  { value: 'ALLOW', label: 'Allow' },
  { value: 'DENY', label: 'Deny' },
];

interface AclStart {
  cluster?: string;
  principal?: string;
  resourceType?: ResourceType;
  name?: string;
}

function AclDialog({
  cluster,
  principal = '',
  resourceType = 'TOPIC',
  name = '',
  onClose,
}: AclStart & { onClose: () => void }) {
  const [form, bind] = useForm({
    cluster: useOneCluster(cluster) ?? '',
    principal,
    resourceType,
    name,
    host: '',
    permission: 'ALLOW',
  });
  const [ticked, setTicked] = useState(['READ']);
  const offered = [...OPERATIONS_ON[form.resourceType], 'ALL'];
  const operations = offered.filter((each) => ticked.includes(each));
  const resource = form.resourceType === 'CLUSTER' ? CLUSTER_RESOURCE : form.name.trim();
  const rule = {
    principal: form.principal.trim(),
    permission: form.permission,
    resourceType: form.resourceType,
    ...patternOf(resource),
    host: form.host.trim() || '*',
  };
  return (
    <ChangeDialog
      cluster={form.cluster}
      title="Create ACLs"
      ready={rule.principal !== '' && resource !== '' && operations.length > 0}
      change={{ kind: 'acls', create: operations.map((operation) => ({ ...rule, operation })) }}
      onClose={onClose}
    >
      {!cluster && <ClusterSelect {...bind('cluster')} />}
      <div className="field-pairs">
        <TextEntry label="Principal" placeholder="User:billing" autoFocus {...bind('principal')} />
        <TextEntry label="From host" placeholder="Any, or an IP address" {...bind('host')} />
        <SelectEntry label="On" options={RESOURCE_TYPES} {...bind('resourceType')} />
        {form.resourceType !== 'CLUSTER' && (
          <TextEntry label="Name" placeholder="orders, or orders.* for a prefix" {...bind('name')} />
        )}
      </div>
      <Segmented label="Permission" options={PERMISSIONS} {...bind('permission')} />
      <div className="change-operations" role="group" aria-label="Operations">
        {offered.map((operation) => (
          <Switch
            key={operation}
            checked={ticked.includes(operation)}
            onChange={(on) =>
              setTicked(on ? [...ticked, operation] : ticked.filter((each) => each !== operation))
            }
          >
            {inWords(operation)}
          </Switch>
        ))}
      </div>
    </ChangeDialog>
  );
}

export const NewAclButton = ({ small, ...start }: AclStart & { small?: boolean }) => (
  <Button
    small={small}
    icon={Plus}
    onClick={() => openDialog((close) => <AclDialog {...start} onClose={close} />)}
  >
    New ACL…
  </Button>
);

const BLOCKS = [
  { value: 'both', label: 'Reading and writing' },
  { value: 'WRITE', label: 'Writing' },
  { value: 'READ', label: 'Reading' },
] as const;

export function BlockDialog({
  topic,
  principal = '',
  ...props
}: ChangeProps & { topic: string; principal?: string }) {
  const [form, bind] = useForm({ principal, what: 'both' as (typeof BLOCKS)[number]['value'] });
  return (
    <ChangeDialog
      {...props}
      title={`Block a principal from ${topic}`}
      ready={form.principal.trim() !== ''}
      change={{
        kind: 'block',
        topic,
        principal: form.principal.trim(),
        operations: form.what === 'both' ? undefined : [form.what],
      }}
    >
      <TextEntry
        label="Principal"
        placeholder="User:billing"
        hint="It gets a DENY, which beats every allow. Undo lifts it."
        autoFocus
        {...bind('principal')}
      />
      <Segmented label="Block" options={BLOCKS} {...bind('what')} />
    </ChangeDialog>
  );
}

export const ACL_ACTIONS = actionsColumn<Acl>(40, ({ cluster, ...acl }) => (
  <IconButton
    small
    icon={Trash2}
    label={`Delete the ACL ${describeAcl(acl)}`}
    title="Delete…"
    onClick={() => openChange('Delete an ACL', cluster, { kind: 'acls', remove: [acl] })}
  />
));
