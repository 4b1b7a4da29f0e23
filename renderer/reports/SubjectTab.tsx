import { Square, UserSearch } from 'lucide-react';
import { useState } from 'react';
import { ScanProgress } from '../messages/ScanProgress.tsx';
import { Status } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { EmptyState, Loading, ProblemState } from '../ui/EmptyState.tsx';
import { Field, Input } from '../ui/inputs.tsx';
import { Toolbar } from '../ui/layout.tsx';
import { VocabularySelect } from './choices.tsx';
import { ExportReport } from './ExportReport.tsx';
import { ReportView } from './ReportView.tsx';
import { ALL_TOPICS, forgetSearch, startSearch, stopSearch, useSubjectSearch } from './subject-search.ts';

const SCOPES = [
  { value: '', label: 'Sensitive topics' },
  { value: ALL_TOPICS, label: 'All topics' },
];

function Confirmation({ cluster, onClose }: { cluster: string; onClose: () => void }) {
  const { purpose } = useSubjectSearch();
  return (
    <Dialog
      title="Search masked fields?"
      description={`Ids live in masked fields, so this reads them on ${cluster}. The result names topics, fields and offsets, and shows no payload.`}
      submitLabel="Reveal and search"
      canSubmit={purpose.trim() !== ''}
      onSubmit={() => {
        void startSearch(cluster);
        return Promise.resolve(onClose());
      }}
      onClose={onClose}
    >
      <Field label="Purpose" hint="The activity log records this, and never the id.">
        {(control) => (
          <Input
            {...control}
            maxLength={200}
            placeholder="Access request 118"
            value={purpose}
            onChange={({ target }) => useSubjectSearch.setState({ purpose: target.value })}
          />
        )}
      </Field>
    </Dialog>
  );
}

function Result() {
  const { running, latest, problem } = useSubjectSearch();
  if (problem) return <ProblemState problem={problem} />;
  if (!latest && running) return <Loading>Choosing the topics…</Loading>;
  if (!latest)
    return (
      <EmptyState icon={UserSearch} title="Find one person's records">
        For an access or erasure request: where a customer id, a mail address or a phone number occurs in
        keys, values and headers. The id is saved only in a report that you export.
      </EmptyState>
    );
  const { report, progress, done } = latest;
  // Until it is stopped, what is unread is only not read yet.
  const caveats = report.caveats.filter(({ code }) => !running || code !== 'stopped');
  return (
    <>
      <ReportView report={{ ...report, caveats }} />
      <div className="status-bar" role="status">
        <Status tone={running ? 'accent' : done ? 'ok' : 'warning'}>
          {running ? 'Searching' : done ? 'Done' : 'Stopped'}
        </Status>
        <ScanProgress progress={progress} running={running !== undefined} />
      </div>
    </>
  );
}

export function SubjectTab({ cluster }: { cluster: string }) {
  const { id, where, running, latest, problem } = useSubjectSearch();
  const [isConfirming, setConfirming] = useState(false);
  return (
    <>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          setConfirming(true);
        }}
      >
        <Toolbar>
          <Input
            className="report-subject"
            aria-label="The person's id"
            placeholder="A customer id, mail address or phone number"
            autoComplete="off"
            maxLength={500}
            value={id}
            onChange={({ target }) => useSubjectSearch.setState({ id: target.value })}
          />
          <VocabularySelect
            of="tags"
            label="Where"
            first={SCOPES}
            value={where}
            onChange={(next) => useSubjectSearch.setState({ where: next })}
          />
          {running ? (
            <Button key="stop" icon={Square} onClick={stopSearch}>
              Stop
            </Button>
          ) : (
            <Button key="find" type="submit" variant="primary" icon={UserSearch} disabled={id.trim() === ''}>
              Find
            </Button>
          )}
          {(latest ?? problem) && (
            <Button variant="ghost" onClick={forgetSearch}>
              Clear
            </Button>
          )}
          <span className="grow" />
          {latest && !running && !problem && <ExportReport report={latest.report} />}
        </Toolbar>
      </form>
      <Result />
      {isConfirming && <Confirmation cluster={cluster} onClose={() => setConfirming(false)} />}
    </>
  );
}
