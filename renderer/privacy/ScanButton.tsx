import { ScanSearch } from 'lucide-react';
import { useClusters, useStatuses } from '../clusters/store.ts';
import { Button } from '../ui/Button.tsx';
import { startScan, useScan } from './scan-store.ts';

export function ScanButton({ primary, children }: { primary?: boolean; children: string }) {
  const clusters = useStatuses(useClusters(({ scope }) => scope)).map(({ cluster }) => cluster);
  const busy = useScan(({ running }) => running !== null);
  return (
    <Button
      icon={ScanSearch}
      variant={primary ? 'primary' : 'default'}
      disabled={busy || clusters.length === 0}
      title="Samples each topic. No value is kept."
      onClick={() => void startScan(clusters)}
    >
      {children}
    </Button>
  );
}
