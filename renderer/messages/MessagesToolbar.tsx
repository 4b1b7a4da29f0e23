import { ChevronDown, Pause, Play, RotateCw, Square, SquareTerminal } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { toProblem } from '../../shared/problem.ts';
import { navigate } from '../shell/navigation.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Input, Segmented, Switch } from '../ui/inputs.tsx';
import { Toolbar } from '../ui/layout.tsx';
import { Popover } from '../ui/Popover.tsx';
import { showProblem } from '../ui/Toasts.tsx';
import { SearchText } from './SearchText.tsx';
import { toSql, type Change, type Settings } from './settings.ts';
import type { TailState } from './tail.ts';
import type { Source } from './use-record.ts';
import { WhereField } from './WhereField.tsx';

const STOPPABLE_AFTER_MS = 500;

const MODES = [
  { value: 'last', label: 'Last' },
  { value: 'all', label: 'All' },
  { value: 'offset', label: 'From offset' },
  { value: 'time', label: 'From time' },
  { value: 'live', label: 'Live' },
] as const;

const START_FIELDS = {
  last: { 'aria-label': 'How many records', placeholder: '100' },
  offset: { 'aria-label': 'First offset', placeholder: 'earliest' },
  time: {
    'aria-label': 'Start time',
    placeholder: '2026-03-01 09:30',
    title: 'A local time such as 2026-03-01 09:30, or how long ago: 15m, 2h, 7d',
  },
};

/** Applied on Enter or on leaving it, since half an offset is another offset. */
function StartField({
  field,
  value,
  onChange,
}: {
  field: keyof typeof START_FIELDS;
  value: string;
  onChange: Change;
}) {
  const [typed, setTyped] = useState(value);
  return (
    <Input
      {...START_FIELDS[field]}
      className="start-field figure"
      data-field={field}
      maxLength={40}
      value={typed}
      onChange={(event) => setTyped(event.target.value)}
      onBlur={() => typed !== value && onChange({ [field]: typed })}
      onKeyDown={(event) => event.key === 'Enter' && onChange({ [field]: typed })}
    />
  );
}

function Partitions({ chosen, count, onChange }: { chosen: number[]; count: number; onChange: Change }) {
  const toggle = (partition: number) =>
    onChange({
      partitions: chosen.includes(partition)
        ? chosen.filter((each) => each !== partition)
        : [...chosen, partition],
    });
  const label = ['All partitions', `Partition ${chosen[0]}`][chosen.length] ?? `${chosen.length} partitions`;
  return (
    <Popover
      label="Partitions"
      trigger={
        <Button>
          {label}
          <ChevronDown className="muted" />
        </Button>
      }
    >
      <div className="partition-picker">
        <button type="button" aria-pressed={chosen.length === 0} onClick={() => onChange({ partitions: [] })}>
          All
        </button>
        {Array.from({ length: count }, (_, partition) => (
          <button
            key={partition}
            type="button"
            aria-pressed={chosen.includes(partition)}
            onClick={() => toggle(partition)}
          >
            {partition}
          </button>
        ))}
      </div>
    </Popover>
  );
}

interface ToolbarProps {
  source: Source;
  /** Of the table's columns. */
  paths: string[] | undefined;
  tools: ReactNode;
  problem: TailState['problem'];
  settings: Settings;
  partitionCount: number;
  activity: TailState['activity'];
  onChange: Change;
  onPause: () => void;
  onResume: () => void;
  onStop: () => void;
}

function useMainAction({ settings, activity, onChange, onPause, onResume, onStop }: ToolbarProps) {
  // Pressing Refresh leaves the start field, which begins a read. That same click must not land on Stop.
  const [stoppable, setStoppable] = useState<Settings>();
  useEffect(() => {
    const timer = setTimeout(() => setStoppable(settings), STOPPABLE_AFTER_MS);
    return () => clearTimeout(timer);
  }, [settings]);
  const running = activity === 'running';
  if (activity === 'paused') return { icon: Play, children: 'Resume', onClick: onResume };
  if (running && settings.mode === 'live') return { icon: Pause, children: 'Pause', onClick: onPause };
  if (running && stoppable === settings) return { icon: Square, children: 'Stop', onClick: onStop };
  return { icon: RotateCw, children: 'Refresh', onClick: () => onChange({}) };
}

export function MessagesToolbar(props: ToolbarProps) {
  const { settings, onChange } = props;
  const { cluster, topic } = props.source;
  const { mode } = settings;
  const mainAction = useMainAction(props);
  function openSql(): void {
    try {
      navigate({ page: 'sql', cluster, query: toSql(topic, settings, props.paths) });
    } catch (error) {
      showProblem(toProblem(error));
    }
  }
  return (
    <Toolbar>
      <div className="row">
        <Segmented
          label="Where to read"
          options={MODES}
          value={mode}
          onChange={(next) => onChange({ mode: next })}
        />
        {mode !== 'live' && mode !== 'all' && (
          <StartField key={mode} field={mode} value={settings[mode]} onChange={onChange} />
        )}
        <Partitions chosen={settings.partitions} count={props.partitionCount} onChange={onChange} />
        <span className="row messages-actions">
          <Switch checked={settings.aborted} onChange={(aborted) => onChange({ aborted })}>
            Show aborted
          </Switch>
          <Button {...mainAction} />
        </span>
      </div>
      <div className="row">
        <SearchText settings={settings} onChange={onChange} />
        <WhereField
          source={props.source}
          where={settings.where}
          problem={props.problem}
          onChange={onChange}
        />
        <span className="row tight messages-tools">
          <IconButton icon={SquareTerminal} label="Query in SQL" onClick={openSql} />
          {props.tools}
        </span>
      </div>
    </Toolbar>
  );
}
