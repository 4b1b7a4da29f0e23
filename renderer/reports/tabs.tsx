import { Coins } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Report } from '../../shared/contract/report-model.ts';
import { CHARGED_BY } from '../../shared/contract/reports.ts';
import { useQuery, type Query } from '../api/use-query.ts';
import { labelOf } from '../catalog/kinds.ts';
import { Button } from '../ui/Button.tsx';
import { Pending } from '../ui/EmptyState.tsx';
import { Segmented, Select } from '../ui/inputs.tsx';
import { Toolbar } from '../ui/layout.tsx';
import { Notice } from '../ui/Notice.tsx';
import { useChoices, VocabularySelect } from './choices.tsx';
import { ExportReport } from './ExportReport.tsx';
import { PricesDialog } from './PricesDialog.tsx';
import { ReportView } from './ReportView.tsx';
import { useChargeback } from './use-chargeback.ts';

const MONTHS_OFFERED = 13;

interface ReportTabProps {
  query: Query<Report>;
  notice?: ReactNode;
  /** The toolbar's controls. */
  children: ReactNode;
}

const ReportTab = ({ query: { data, problem }, notice, children }: ReportTabProps) => (
  <>
    <Toolbar>
      {children}
      <span className="grow" />
      {data && <ExportReport report={data} />}
    </Toolbar>
    {data ? <ReportView report={data}>{notice}</ReportView> : <Pending problem={problem} />}
  </>
);

export function ComplianceTab({ cluster }: { cluster: string }) {
  const { tag } = useChoices();
  return (
    <ReportTab query={useQuery('reports.compliance', { cluster, tag: tag || undefined })}>
      <VocabularySelect
        of="tags"
        label="Data"
        first={[{ value: '', label: 'All sensitive data' }]}
        value={tag}
        onChange={(next) => useChoices.setState({ tag: next })}
      />
    </ReportTab>
  );
}

export function CoverageTab({ cluster }: { cluster: string }) {
  const { team } = useChoices();
  return (
    <ReportTab query={useQuery('reports.coverage', { cluster, team: team || undefined })}>
      <VocabularySelect
        of="owner"
        label="Team"
        first={[{ value: '', label: 'All teams' }]}
        value={team}
        onChange={(next) => useChoices.setState({ team: next })}
      />
    </ReportTab>
  );
}

function periodOptions() {
  const now = new Date();
  const months = Array.from({ length: MONTHS_OFFERED }, (_, ago) => {
    const start = new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - ago));
    const label = start.toLocaleDateString('en-US', { month: 'long', year: 'numeric', timeZone: 'UTC' });
    return { value: start.toISOString().slice(0, 7), label: ago === 0 ? `${label}, so far` : label };
  });
  return [
    { value: '1', label: 'Last 24 hours' },
    ...['7', '30', '90'].map((value) => ({ value, label: `Last ${value} days` })),
    ...months,
  ];
}

export function ChargebackTab({ cluster }: { cluster: string }) {
  const { by, period } = useChoices();
  const [isEditing, setEditing] = useState(false);
  const span = period.includes('-') ? { month: period } : { days: Number(period) };
  const query = useChargeback({ cluster, by, ...span });
  const { data: prices } = useQuery('prices.get', { cluster });
  const notice = query.data?.caveats.some(({ code }) => code === 'no-prices') && (
    <Notice
      tone="accent"
      icon={Coins}
      title="What does a GiB cost you?"
      action={
        <Button small variant="primary" onClick={() => setEditing(true)}>
          Set prices
        </Button>
      }
    >
      Headwater assumes no prices. Yours are shared with the team.
    </Notice>
  );
  return (
    <ReportTab query={query} notice={notice}>
      <Segmented
        label="Charge by"
        value={by}
        options={CHARGED_BY.map((value) => ({ value, label: labelOf(value) }))}
        onChange={(next) => useChoices.setState({ by: next })}
      />
      <Select
        label="Period"
        value={period}
        options={periodOptions()}
        onChange={(next) => useChoices.setState({ period: next })}
      />
      <Button icon={Coins} disabled={!prices} onClick={() => setEditing(true)}>
        Prices
      </Button>
      {isEditing && prices && (
        <PricesDialog cluster={cluster} prices={prices} onClose={() => setEditing(false)} />
      )}
    </ReportTab>
  );
}
