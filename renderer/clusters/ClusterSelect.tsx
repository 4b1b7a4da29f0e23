import { Select } from '../ui/inputs.tsx';
import { useClusters } from './store.ts';

/** For what is always about one cluster: the wanted one, or else the one in scope, or else the first. */
export const useOneCluster = (wanted?: string): string | undefined =>
  useClusters(
    ({ clusters, scope }) =>
      (clusters?.find(({ name }) => name === (wanted ?? scope)) ?? clusters?.[0])?.name,
  );

export function ClusterSelect({ value, onChange }: { value: string; onChange: (cluster: string) => void }) {
  const names = useClusters(({ clusters }) => clusters)?.map(({ name }) => name) ?? [];
  if (names.length < 2) return null;
  return (
    <Select
      label="Cluster"
      value={value}
      options={names.map((name) => ({ value: name, label: name }))}
      onChange={onChange}
    />
  );
}
