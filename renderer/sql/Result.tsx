import { SearchX, Square } from 'lucide-react';
import { useMemo, useState } from 'react';
import { plural } from '../../shared/format.ts';
import { ExportButton } from '../act/ExportButton.tsx';
import { MaskNotice } from '../masking/MaskNotice.tsx';
import { EmptyState, Loading } from '../ui/EmptyState.tsx';
import { Segmented, Select } from '../ui/inputs.tsx';
import { Toolbar } from '../ui/layout.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { measuresOf } from './chart-data.ts';
import { Chart } from './Chart.tsx';
import { ResultGrid } from './ResultGrid.tsx';
import { RunStatus } from './RunStatus.tsx';
import { hideRevealed, runQuery, type Run } from './store.ts';

const VIEWS = [
  { value: 'table', label: 'Table' },
  { value: 'chart', label: 'Chart' },
] as const;

function Caveats({ run: { state, status, rows, gaps, warnings, problem } }: { run: Run }) {
  const [gap] = gaps;
  return (
    <>
      {problem && <ProblemNotice banner problem={problem} />}
      {gap && (
        <Notice banner tone="warning" title="The answer is incomplete.">
          {gaps.slice(0, 3).map(({ message }) => `${message} `)}
          {gaps.length > 3 && 'More could not be read. '}
          {gap.remedy}
        </Notice>
      )}
      {warnings[0] && <ProblemNotice banner tone="warning" problem={warnings[0]} />}
      {state === 'full' && (
        <Notice
          banner
          tone="warning"
          title={`The window shows only the first ${plural(rows.length, 'row')}.`}
        >
          An export has them all.
        </Notice>
      )}
      {status && status.undecoded > 0 && (
        <Notice banner tone="warning" title={`${plural(status.undecoded, 'record')} could not be decoded.`}>
          Their fields count as NULL. The topic’s messages say why.
        </Notice>
      )}
    </>
  );
}

function NoRows({ run: { state, status } }: { run: Run }) {
  if (state === 'running')
    return <Loading>{status?.phase === 'computing' ? 'Computing…' : 'Reading…'}</Loading>;
  if (state === 'failed') return <div className="grow" />;
  return state === 'done' ? (
    <EmptyState icon={SearchX} title="No rows">
      A field that a record lacks is NULL, and matches nothing. Names of fields are case-sensitive.
      {status?.masked.length ? ' A masked field matches only once it is revealed.' : ''}
    </EmptyState>
  ) : (
    <EmptyState icon={Square} title="Stopped before any row">
      A total or an order is known only once every record has been read.
    </EmptyState>
  );
}

export function Result({ run }: { run: Run }) {
  const { heading, rows, input, state } = run;
  const [view, setView] = useState<'table' | 'chart'>('table');
  const [chosen, setChosen] = useState('');
  const measures = useMemo(() => (heading ? measuresOf(heading, rows) : []), [heading, rows]);
  const measure = measures.find((at) => heading?.columns[at] === chosen) ?? measures[0];
  const charted = view === 'chart' && measure !== undefined;
  const names = measures.map((at) => heading?.columns[at] ?? '');
  return (
    <section className="sql-result" aria-label="Answer">
      <Caveats run={run} />
      {heading && (
        <Toolbar>
          {measure !== undefined && (
            <Segmented label="View" value={view} onChange={setView} options={VIEWS} />
          )}
          {charted && names.length > 1 && (
            <Select
              label="Column to draw"
              value={heading.columns[measure] ?? ''}
              onChange={setChosen}
              options={names.map((name) => ({ value: name, label: name }))}
            />
          )}
          {measure === undefined && rows.length > 0 && (
            <span className="muted truncate">
              {heading.record && 'Click a row to open its record.'}
              {!heading.record &&
                heading.aggregates.length === 0 &&
                'Select partition and offset to open a row’s record.'}
            </span>
          )}
          <span className="grow" />
          <ExportButton source={{ kind: 'sql', ...input }} disabled={state === 'failed'} />
        </Toolbar>
      )}
      {!heading || rows.length === 0 ? (
        <NoRows run={run} />
      ) : charted ? (
        <Chart heading={heading} rows={rows} measure={measure} />
      ) : (
        <ResultGrid key={run.id} cluster={input.cluster} heading={heading} rows={rows} />
      )}
      <RunStatus run={run}>
        {heading && (
          <MaskNotice
            cluster={input.cluster}
            topic={heading.scans.length === 1 ? heading.scans[0]?.topic : undefined}
            masked={run.status?.masked ?? []}
            revealed={input.reveal}
            onReveal={() => void runQuery({ ...input, reveal: true })}
            onHide={hideRevealed}
          />
        )}
      </RunStatus>
    </section>
  );
}
