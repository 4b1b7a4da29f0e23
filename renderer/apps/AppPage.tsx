import { EyeOff, Gauge, Pencil, ShieldCheck, Trash2, Users } from 'lucide-react';
import { useState } from 'react';
import { CLAIM_LISTS } from '../../shared/metadata/app-fields.ts';
import type { AppDetail, Registration } from '../../shared/contract/apps.ts';
import type { Found } from '../../shared/contract/catalog.ts';
import type { Evidence } from '../../shared/contract/lineage.ts';
import { CLAIM_KINDS } from '../../shared/metadata/evidence-fields.ts';
import { namedId, parseId } from '../../shared/ids.ts';
import { api } from '../api/client.ts';
import { useQuery } from '../api/use-query.ts';
import { ACL_COLUMNS, QUOTA_COLUMNS } from '../catalog/access-columns.tsx';
import { nameColumn } from '../catalog/entity-columns.tsx';
import { Absence } from '../clusters/Absence.tsx';
import { useCluster } from '../clusters/store.ts';
import { EntityFrame, type EntityTab } from '../entity/EntityFrame.tsx';
import { FlowsTab } from '../flows/FlowsTab.tsx';
import { LAG_COLUMN, MEMBERS_COLUMN, STATE_COLUMN } from '../group/columns.tsx';
import { LineageView } from '../lineage/LineageView.tsx';
import { NoEdits } from '../metadata/absence.tsx';
import { report } from '../metadata/edit.ts';
import { navigate, routeOf } from '../shell/navigation.ts';
import { ArrayTable } from '../ui/ArrayTable.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { Card, Scroll, Section } from '../ui/layout.tsx';
import { AppOverview } from './AppOverview.tsx';
import { RegisterDialog } from './RegisterDialog.tsx';
import { Link } from '../ui/Link.tsx';

const byPeople = ({ evidence }: { evidence: Evidence[] }) =>
  evidence.some(({ source, current }) => current && source === 'operator');

/** Only what people declared, so that saving the form turns no inference into a declaration. */
function registrationOf({ app, health }: AppDetail, clusterId: string | null | undefined): Registration {
  const { name, type, version, deployment, environment, owner } = app;
  const names = (side: 'inputs' | 'outputs') =>
    app[side]
      .filter(byPeople)
      .map(({ id, kind, name }) => (kind === 'topic' && parseId(id)?.clusterId === clusterId ? name : id));
  const registration: Registration = {
    name,
    type,
    version,
    deployment,
    environment,
    owner,
    inputs: names('inputs'),
    outputs: names('outputs'),
    runners: health.runners.map(({ url, name, intervalMs }) => ({ url, name, intervalMs })),
  };
  for (const kind of CLAIM_KINDS)
    registration[CLAIM_LISTS[kind]] = app.claims
      .filter((claim) => claim.kind === kind && byPeople(claim))
      .map((claim) => claim.name);
  return registration;
}

function Actions({ detail }: { detail: AppDetail }) {
  const { cluster, name, registered } = detail.app;
  const clusterId = useCluster(cluster)?.clusterId;
  const [open, setOpen] = useState<'edit' | 'deregister'>();
  const close = () => setOpen(undefined);
  async function deregister(): Promise<void> {
    if (report(await api.call('apps.deregister', { cluster, names: [name] }), `De-registered ${name}`))
      navigate({ page: 'apps' }, { replace: true });
  }
  return (
    <>
      <Button small icon={Pencil} onClick={() => setOpen('edit')}>
        {registered ? 'Edit…' : 'Register…'}
      </Button>
      <IconButton small icon={Trash2} label="De-register…" onClick={() => setOpen('deregister')} />
      {open === 'edit' && (
        <RegisterDialog cluster={cluster} initial={registrationOf(detail, clusterId)} onClose={close} />
      )}
      {open === 'deregister' && (
        <Dialog
          danger
          title={`De-register ${name}?`}
          description="It leaves the catalog for the whole team, and its groups and producers go back to the inbox. Nothing changes on the cluster, and its history is kept."
          submitLabel="De-register"
          onSubmit={deregister}
          onClose={close}
        />
      )}
    </>
  );
}

const Access = ({ detail: { app, acls, quotas } }: { detail: AppDetail }) => (
  <Scroll>
    <Section title="Quotas">
      <Card>
        {quotas.length > 0 ? (
          <ArrayTable label="Quotas" columns={QUOTA_COLUMNS} rows={quotas} maxRows={8} />
        ) : (
          <Absence cluster={app.cluster} part="quotas">
            <EmptyState icon={Gauge} title="No quota names its principals or client ids" />
          </Absence>
        )}
      </Card>
    </Section>
    <Section
      title="ACLs"
      aside={
        <Link
          to={{ page: 'access', cluster: app.cluster, tab: 'generate', app: app.name }}
          className="link text-link"
        >
          Work out the least that it needs
        </Link>
      }
    >
      <Card>
        {acls.length > 0 ? (
          <ArrayTable label="ACLs" columns={ACL_COLUMNS} rows={acls} maxRows={16} />
        ) : (
          <Absence cluster={app.cluster} part="acls">
            <EmptyState icon={ShieldCheck} title="No ACL names a principal that it claims" />
          </Absence>
        )}
      </Card>
    </Section>
  </Scroll>
);

const tabsOf = (entity: Found, detail: AppDetail): EntityTab[] => [
  { id: 'overview', label: 'Overview', content: <AppOverview entity={entity} detail={detail} /> },
  {
    id: 'groups',
    label: 'Groups',
    count: detail.groups.length || null,
    parts: ['groups', 'offsets'],
    content:
      detail.groups.length > 0 ? (
        <ArrayTable
          label="Groups"
          columns={[nameColumn('Group'), STATE_COLUMN, MEMBERS_COLUMN, LAG_COLUMN]}
          rows={detail.groups}
          onOpen={(group) => navigate(routeOf(group))}
        />
      ) : (
        <Absence cluster={entity.cluster} part="groups">
          <EmptyState icon={Users} title="It claims no visible group" />
        </Absence>
      ),
  },
  { id: 'access', label: 'Quotas and ACLs', parts: ['acls', 'quotas'], content: <Access detail={detail} /> },
  { id: 'flows', label: 'Flows', content: <FlowsTab cluster={entity.cluster} app={entity.name} /> },
  { id: 'lineage', label: 'Lineage', content: <LineageView focus={entity} /> },
];

const unknownTab = (cluster: string): EntityTab => ({
  id: 'overview',
  label: 'Overview',
  content: (
    <NoEdits cluster={cluster}>
      <EmptyState icon={EyeOff} title="This application is not in the catalog">
        It was de-registered, or nobody has registered it yet.
      </EmptyState>
    </NoEdits>
  ),
});

export function AppPage({ cluster, name, tab }: { cluster: string; name: string; tab?: string }) {
  const entity = useQuery('entities.get', { cluster, entity: namedId('app', name) });
  const { data: detail, problem } = useQuery('apps.get', { cluster, name });
  return (
    <EntityFrame
      {...{ cluster, name, tab }}
      kind="app"
      entity={detail === undefined ? undefined : entity.data}
      problem={problem ?? entity.problem}
      badges={detail && <Actions detail={detail} />}
      tabs={(found) => (detail ? tabsOf(found, detail) : [unknownTab(cluster)])}
    />
  );
}
