import { Select } from '../ui/inputs.tsx';
import { setScope, useClusters } from './store.ts';

export function ScopeSelect() {
  const clusters = useClusters((state) => state.clusters) ?? [];
  const scope = useClusters((state) => state.scope);
  if (clusters.length < 2) return null;
  return (
    <Select
      label="Cluster"
      value={scope ?? ''}
      onChange={(name) => setScope(name || undefined)}
      options={[
        { value: '', label: 'All clusters' },
        ...clusters.map(({ name }) => ({ value: name, label: name })),
      ]}
    />
  );
}
