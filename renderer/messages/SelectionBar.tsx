import { GitCompareArrows, Send, Undo2, X } from 'lucide-react';
import { useState } from 'react';
import { deadLetterOf } from '../../shared/payloads/dead-letters.ts';
import { formatCount } from '../../shared/format.ts';
import { ExportButton } from '../act/ExportButton.tsx';
import { ResendDialog } from '../act/ResendDialog.tsx';
import '../metadata/metadata.css';
import { Button, IconButton } from '../ui/Button.tsx';
import { olderFirst, positionsOf } from './order.ts';
import { RecordDiff } from './RecordDiff.tsx';
import { Sheet } from './Sheet.tsx';
import type { Source } from './use-record.ts';
import type { Ticks } from './use-ticks.tsx';

interface SelectionBarProps {
  source: Source;
  ticks: Ticks;
  /** The paths of the table's columns, for an export. */
  columns: string[] | undefined;
}

/** What can be done with the ticked records. */
export function SelectionBar({ source, ticks: { records, clear }, columns }: SelectionBarProps) {
  const [open, setOpen] = useState<'compare' | 'resend' | 'redrive'>();
  const close = () => setOpen(undefined);
  const positions = positionsOf(records);
  const [a, b] = records;
  const pair = a && b && records.length === 2 ? olderFirst(a, b) : null;
  return (
    <div className="bulk-editor" role="group" aria-label="Selected records">
      <strong className="figure">{formatCount(records.length)} selected</strong>
      <Button
        variant="ghost"
        icon={GitCompareArrows}
        disabled={!pair}
        title={pair ? undefined : 'Select exactly two records'}
        onClick={() => setOpen('compare')}
      >
        Compare
      </Button>
      <ExportButton source={{ kind: 'records', ...source, positions, columns }} />
      <Button variant="ghost" icon={Send} onClick={() => setOpen('resend')}>
        Resend…
      </Button>
      {records.some(({ headers }) => deadLetterOf(headers)) && (
        <Button variant="ghost" icon={Undo2} onClick={() => setOpen('redrive')}>
          Redrive…
        </Button>
      )}
      <IconButton icon={X} label="Clear the selection" onClick={clear} />
      {open === 'compare' && pair && (
        <Sheet title="Compare records" subject={source.topic} onClose={close}>
          <RecordDiff source={source} older={pair[0]} newer={pair[1]} />
        </Sheet>
      )}
      {(open === 'resend' || open === 'redrive') && (
        <ResendDialog
          cluster={source.cluster}
          topic={source.topic}
          positions={positions}
          mode={open}
          onClose={close}
        />
      )}
    </div>
  );
}
