import { ScrollText } from 'lucide-react';
import { useState } from 'react';
import { useQuery } from '../api/use-query.ts';
import { Button } from '../ui/Button.tsx';
import { RequestLogDialog } from './RequestLogDialog.tsx';

/** Opens the plan. From its confirmation on, `RequestLogNotices` takes over. */
export function RequestLogButton({ cluster, topic }: { cluster: string; topic: string }) {
  const [open, setOpen] = useState(false);
  const logging = useQuery('requestLog.status', { cluster }).data?.[0]?.state === 'on';
  return (
    <>
      <Button icon={ScrollText} busy={logging} onClick={() => setOpen(true)}>
        {logging ? 'Logging requests' : 'Log requests…'}
      </Button>
      {open && <RequestLogDialog cluster={cluster} topic={topic} onClose={() => setOpen(false)} />}
    </>
  );
}
