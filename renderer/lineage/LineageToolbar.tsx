import type { ReactNode } from 'react';
import { GROUPINGS, type Topology } from '../../shared/contract/topology.ts';
import { plural } from '../../shared/format.ts';
import { hasChoices } from '../../shared/metadata/personal.ts';
import { usePersonal } from '../personal/store.ts';
import { Input, Segmented, Select, Switch } from '../ui/inputs.tsx';
import { useLineage, type Narrowing } from './view-store.ts';

const SHOWN_AS = [
  { value: 'graph', label: 'Graph' },
  { value: 'table', label: 'Table' },
] as const;
const DIRECTIONS = [
  { value: 'upstream', label: 'Upstream' },
  { value: 'both', label: 'Both ways' },
  { value: 'downstream', label: 'Downstream' },
] as const;
const DEPTHS = [1, 2, 3, 4, 5, 10].map((depth) => ({ value: String(depth), label: plural(depth, 'step') }));
const FILTERS = [
  { key: 'team', label: 'Team', choice: 'teams' },
  { key: 'tag', label: 'Tag', choice: 'tags' },
  { key: 'environment', label: 'Environment', choice: 'environments' },
] as const;

interface LineageToolbarProps {
  isFocused: boolean;
  choices: Topology['choices'] | undefined;
  narrowing: Narrowing;
  onNarrow: (change: Partial<Narrowing>) => void;
  /** They go last. */
  children: ReactNode;
}

export function LineageToolbar({ isFocused, choices, narrowing, onNarrow, children }: LineageToolbarProps) {
  const { direction, depth, shownAs } = useLineage();
  const hasView = usePersonal(hasChoices);
  return (
    <div className="toolbar lineage-toolbar">
      <Segmented
        label="Show as"
        options={SHOWN_AS}
        value={shownAs}
        onChange={(shownAs) => useLineage.setState({ shownAs })}
      />
      {isFocused ? (
        <>
          <Segmented
            label="Direction"
            options={DIRECTIONS}
            value={direction}
            onChange={(direction) => useLineage.setState({ direction })}
          />
          <Select
            label="Depth"
            options={DEPTHS}
            value={String(depth)}
            onChange={(depth) => useLineage.setState({ depth: Number(depth) })}
          />
        </>
      ) : (
        <>
          {hasView && (
            <Switch checked={narrowing.mine ?? false} onChange={(mine) => onNarrow({ mine, expanded: [] })}>
              Yours
            </Switch>
          )}
          {FILTERS.map(({ key, label, choice }) => (
            <Select
              key={key}
              label={label}
              value={narrowing[key] ?? ''}
              options={[
                { value: '', label: `All ${choice}` },
                ...(choices?.[choice] ?? []).map((value) => ({ value, label: value })),
              ]}
              onChange={(value) => onNarrow({ [key]: value || undefined, expanded: [] })}
            />
          ))}
          <Select
            label="Group by"
            value={narrowing.groupBy}
            options={GROUPINGS.map((value) => ({
              value,
              label: value === 'none' ? 'Not grouped' : `By ${value}`,
            }))}
            onChange={(groupBy) => onNarrow({ groupBy, expanded: [] })}
          />
        </>
      )}
      <label className="row muted">
        Since
        <Input
          type="date"
          aria-label="Compare with the start of a day"
          title="Marks what has come and gone since the start of a day"
          value={narrowing.day}
          onChange={({ target }) => onNarrow({ day: target.value })}
        />
      </label>
      <span className="grow" />
      {children}
    </div>
  );
}
