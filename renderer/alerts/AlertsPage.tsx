import { Bell, BellOff, CircleCheck, CircleHelp, History, Plus } from 'lucide-react';
import { useState } from 'react';
import type { AlertRule } from '../../shared/contract/alerts.ts';
import { plural } from '../../shared/format.ts';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import { ScopeSelect } from '../clusters/ScopeSelect.tsx';
import { useClusters, useStatuses } from '../clusters/store.ts';
import { DataIncidentsTab } from '../incidents/DataIncidentsTab.tsx';
import { openTab } from '../shell/navigation.ts';
import { Button } from '../ui/Button.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Page, Tabs } from '../ui/layout.tsx';
import { TaskButton } from '../ui/TaskButton.tsx';
import { Incidents } from './Incidents.tsx';
import { RuleDialog } from './RuleDialog.tsx';
import { Rules } from './Rules.tsx';

const HEALTH_KINDS = ['unreachable', 'offline', 'under-replicated', 'app-health'] as const;

function NoRules({ cluster }: { cluster: string | undefined }) {
  const statuses = useStatuses(cluster);
  async function addHealthRules(): Promise<void> {
    for (const status of statuses)
      for (const kind of HEALTH_KINDS) await act('alerts.add', { cluster: status.cluster, kind });
    openTab('rules');
  }
  return (
    <EmptyState
      icon={BellOff}
      title="No rule is set"
      action={<TaskButton task={addHealthRules}>Add the four health rules</TaskButton>}
    >
      A rule watches lag, a topic that falls silent, or health, and raises one desktop notification for each
      incident. The service’s rules are in its config, and their incidents show here too.
    </EmptyState>
  );
}

function AllQuiet({ rules }: { rules: AlertRule[] }) {
  const blind = rules.filter(
    ({ enabled, coverage }) => !enabled || !coverage?.matched || coverage.unknown > 0,
  );
  return (
    <EmptyState
      icon={blind.length > 0 ? CircleHelp : CircleCheck}
      title="No incident is open"
      action={blind.length > 0 && <Button onClick={() => openTab('rules')}>See the rules</Button>}
    >
      {blind.length > 0
        ? `${blind.length} of ${plural(rules.length, 'rule')} ${blind.length === 1 ? 'is' : 'are'} off, or cannot see everything.`
        : 'The rules are checked at each refresh, while Headwater is open.'}
    </EmptyState>
  );
}

export function AlertsPage({ tab }: { tab?: string }) {
  const cluster = useClusters(({ scope }) => scope);
  const { data: rules, problem } = useQuery('alerts.rules', { cluster });
  const incidents = useQuery('alerts.incidents', { cluster, state: 'all' });
  const reported = useQuery('dataIncidents.list', { cluster });
  const [adding, setAdding] = useState(false);
  const open = incidents.data?.filter(({ state }) => state !== 'closed') ?? [];
  const past = incidents.data?.filter(({ state }) => state === 'closed') ?? [];
  const noRules = rules?.length === 0 && <NoRules cluster={cluster} />;
  return (
    <Page
      title="Alerts"
      icon={Bell}
      actions={
        <>
          <ScopeSelect />
          <Button icon={Plus} onClick={() => setAdding(true)}>
            Add a rule…
          </Button>
        </>
      }
    >
      {rules && incidents.data ? (
        <Tabs
          open={tab}
          tabs={[
            {
              id: 'open',
              label: 'Open',
              count: open.length,
              content:
                open.length > 0 ? (
                  <Incidents label="Open incidents" incidents={open} />
                ) : (
                  noRules || <AllQuiet rules={rules} />
                ),
            },
            {
              id: 'past',
              label: 'Past',
              count: past.length,
              content:
                past.length > 0 ? (
                  <Incidents label="Past incidents" incidents={past} />
                ) : (
                  <EmptyState icon={History} title="No incident has closed yet" />
                ),
            },
            {
              id: 'data',
              label: 'Data incidents',
              count: reported.data?.length || null,
              content: <DataIncidentsTab cluster={cluster} />,
            },
            { id: 'rules', label: 'Rules', count: rules.length, content: noRules || <Rules rules={rules} /> },
          ]}
        />
      ) : (
        <Pending problem={problem ?? incidents.problem} />
      )}
      {adding && <RuleDialog rule={{ cluster }} onClose={() => setAdding(false)} />}
    </Page>
  );
}
