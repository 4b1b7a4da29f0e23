import { useCallback, useState, type KeyboardEvent } from 'react';
import type { PiiFinding, ReviewState } from '../../shared/contract/pii.ts';
import { CLUSTER_COLUMN } from '../clusters/cluster-column.tsx';
import { useHasSeveralClusters } from '../clusters/store.ts';
import { navigate } from '../shell/navigation.ts';
import { sortRows } from '../ui/ArrayTable.tsx';
import { checkColumn } from '../ui/check-column.tsx';
import { useEscape } from '../ui/focus.ts';
import { useSort } from '../ui/table-layout.ts';
import { Table } from '../ui/Table.tsx';
import { fieldRoute, FINDING_COLUMNS, recordsRoute } from './finding-columns.tsx';
import { FindingPanel, VERDICTS } from './FindingPanel.tsx';
import { keyOf, review, useQueue } from './queue-store.ts';

const HINTS = [
  ['Space', 'select'],
  ['*', 'select all'],
  ['F', 'field'],
  ['M', 'records'],
];

/** The findings that pass the filters. A verdict applies to the ticked ones, or else to the one at the cursor. */
export function Queue({ findings }: { findings: PiiFinding[] }) {
  const { state, kind, text, cursor } = useQueue();
  const [startAt] = useState(cursor);
  const [ticked, setTicked] = useState(new Set<string>());
  const [anchor, setAnchor] = useState(0);
  const [tag, setTag] = useState('');
  const columns = [...(useHasSeveralClusters() ? [CLUSTER_COLUMN] : []), ...FINDING_COLUMNS];
  const [sort, setSort] = useSort('Findings to review', columns, { by: 'topic', descending: false });
  const rows = sortRows(findings, columns, sort);
  const has = (row: PiiFinding) => ticked.has(keyOf(row));
  const selected = rows.filter(has);
  const current = rows[Math.min(cursor, rows.length - 1)];
  const targets = selected.length > 0 || !current ? selected : [current];
  const tickAll = (all: boolean) => setTicked(new Set(all ? rows.map(keyOf) : []));
  useEscape(selected.length > 0 ? () => tickAll(false) : undefined);

  function toggle(row: PiiFinding, index: number, extend = false): void {
    const range = new Set(
      (extend ? rows.slice(Math.min(anchor, index), Math.max(anchor, index) + 1) : [row]).map(keyOf),
    );
    setTicked(new Set(has(row) ? [...ticked].filter((key) => !range.has(key)) : [...ticked, ...range]));
    setAnchor(index);
  }

  function decide(verdict: ReviewState): void {
    if (verdict === state) return;
    tickAll(false);
    void review(targets, verdict, tag || undefined);
  }

  function onKeyDown(event: KeyboardEvent): void {
    // A held key must not run through the queue.
    if (
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      event.repeat ||
      event.target instanceof HTMLSelectElement
    )
      return;
    const key = event.key.toLowerCase();
    const verdict = VERDICTS.find((each) => each.key === key);
    if (verdict) decide(verdict.state);
    else if (key === '*') tickAll(selected.length < rows.length);
    else if ((key === 'f' || (key === 'enter' && (event.target as Element).role === 'grid')) && current)
      navigate(fieldRoute(current));
    else if (key === 'm' && current) navigate(recordsRoute(current));
    else return;
    event.preventDefault();
  }

  const checks = checkColumn<PiiFinding>({
    extent: selected.length === 0 ? 'none' : selected.length === rows.length ? 'all' : 'some',
    onAll: tickAll,
    has,
    nameOf: (row) => `${row.topic} ${row.field}`,
    onToggle: toggle,
  });
  const verdictHints = VERDICTS.filter((each) => each.state !== state).map(({ key, label }) => [
    key.toUpperCase(),
    label.toLowerCase(),
  ]);
  return (
    <div className="split" onKeyDown={onKeyDown}>
      <div className="finding-list">
        <Table
          label="Findings"
          columns={[checks, ...columns]}
          rowCount={rows.length}
          rowAt={(index) => rows[index]}
          sort={sort}
          onSort={setSort}
          orderKey={JSON.stringify([state, kind, text, sort])}
          initialCursor={startAt}
          cursorAt={startAt}
          onCursor={useCallback((index: number) => useQueue.setState({ cursor: index }), [])}
          onToggle={toggle}
          isSelected={(row) => (selected.length > 0 ? has(row) : row === current)}
        />
        <p className="footnote key-hints">
          {[...verdictHints, ...HINTS].map(([key, does]) => (
            <span key={key}>
              <kbd>{key}</kbd> {does}
            </span>
          ))}
        </p>
      </div>
      <FindingPanel findings={targets} state={state} tag={tag} onTag={setTag} onVerdict={decide} />
    </div>
  );
}
