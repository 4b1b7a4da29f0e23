import { Fingerprint } from 'lucide-react';
import { plural } from '../../shared/format.ts';
import { useQuery } from '../api/use-query.ts';
import { ScopeSelect } from '../clusters/ScopeSelect.tsx';
import { useClusters, useHasSeveralClusters } from '../clusters/store.ts';
import { LeaksTab } from '../sensitivity/LeaksTab.tsx';
import { SensitiveDataTab } from '../sensitivity/SensitiveDataTab.tsx';
import type { GovernRoute } from '../shell/navigation.ts';
import { Button } from '../ui/Button.tsx';
import { Pending } from '../ui/EmptyState.tsx';
import { Page, Tabs } from '../ui/layout.tsx';
import { ProblemNotice } from '../ui/Notice.tsx';
import { CoverageTab } from './CoverageTab.tsx';
import './privacy.css';
import { ReviewTab } from './ReviewTab.tsx';
import { useScan } from './scan-store.ts';
import { ScanButton } from './ScanButton.tsx';

function ScanControl() {
  const running = useScan((state) => state.running);
  const several = useHasSeveralClusters();
  if (!running) return <ScanButton>Scan</ScanButton>;
  const { cluster, done, total, stop } = running;
  return (
    <>
      <span className="row scan-progress" role="status">
        <span className="soft figure">
          {total > 0 ? `Scanned ${done} of ${plural(total, 'topic')}` : 'Listing the topics'}
          {several && ` on ${cluster}`}
        </span>
        <progress aria-label="Progress" value={total > 0 ? done / total : undefined} />
      </span>
      <Button onClick={stop}>Stop</Button>
    </>
  );
}

export function PrivacyPage({ tab, item }: GovernRoute) {
  const cluster = useClusters(({ scope }) => scope);
  const findings = useQuery('pii.findings', { cluster });
  const coverage = useQuery('pii.coverage', { cluster });
  const problems = useScan((state) => state.problems);
  const known = findings.data && coverage.data && { findings: findings.data, coverage: coverage.data };
  const pending = <Pending problem={findings.problem ?? coverage.problem} />;
  const isUnknown = findings.data?.length === 0 && !coverage.data?.some(({ scannedAt }) => scannedAt);
  return (
    <Page
      title="Personal data"
      icon={Fingerprint}
      actions={
        <>
          <ScopeSelect />
          <ScanControl />
        </>
      }
    >
      {problems.map((problem) => (
        <ProblemNotice key={problem.message} banner tone="warning" problem={problem} />
      ))}
      <Tabs
        open={tab}
        tabs={[
          {
            id: 'review',
            label: 'Review',
            count: isUnknown ? null : findings.data?.filter(({ state }) => state === 'open').length,
            content: known ? <ReviewTab {...known} item={item} /> : pending,
          },
          { id: 'sensitive', label: 'Sensitive data', content: <SensitiveDataTab cluster={cluster} /> },
          { id: 'leaks', label: 'Leaks', content: <LeaksTab cluster={cluster} wanted={item} /> },
          { id: 'coverage', label: 'Coverage', content: known ? <CoverageTab {...known} /> : pending },
        ]}
      />
    </Page>
  );
}
