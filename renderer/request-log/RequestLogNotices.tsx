import { ScrollText } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { RequestLogRun } from '../../shared/contract/request-log.ts';
import {
  describeRestored,
  nameBrokers,
  owedBrokers,
  restoreCommands,
  stillLogging,
  WHERE_THE_LOG_IS,
} from '../../shared/request-log.ts';
import { useQuery } from '../api/use-query.ts';
import { Button, CopyButton } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Notice } from '../ui/Notice.tsx';
import { navigate } from '../shell/navigation.ts';
import { act } from '../api/act.ts';
import { TaskButton } from '../ui/TaskButton.tsx';

type RunProps = { run: RequestLogRun };

const RestoreButton = ({ cluster, children }: { cluster: string; children: string }) => (
  <TaskButton small task={() => act('requestLog.restore', { cluster })}>
    {children}
  </TaskButton>
);

const forget = (cluster: string, abandon: boolean) => act('requestLog.forget', { cluster, abandon });

function Logging({ run: { cluster, brokers, until } }: RunProps) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 500);
    return () => clearInterval(timer);
  }, []);
  return (
    <Notice
      banner
      tone="warning"
      icon={ScrollText}
      title={`Every request is being logged on ${nameBrokers(brokers)} of ${cluster}.`}
      action={<RestoreButton cluster={cluster}>Stop and restore</RestoreButton>}
    >
      <span role="timer" aria-live="off">
        {Math.max(0, Math.ceil((Date.parse(until) - now) / 1000))} s left.
      </span>{' '}
      Keep this laptop awake and connected.
    </Notice>
  );
}

function Owed({ run }: RunProps) {
  const [asking, setAsking] = useState(false);
  const { cluster } = run;
  const cause = owedBrokers(run).find(({ problem }) => problem)?.problem;
  if (!cause) return <Notice banner tone="warning" title={`Restoring the request logger of ${cluster}…`} />;
  const actions = (
    <span className="row">
      <CopyButton text={restoreCommands(run).join('\n')} label="Copy the command that restores it" />
      <RestoreButton cluster={cluster}>Try now</RestoreButton>
      <Button small variant="ghost" onClick={() => setAsking(true)}>
        Give up…
      </Button>
    </span>
  );
  return (
    <>
      <Notice banner tone="danger" title={stillLogging(run)} action={actions}>
        {cause.message} {cause.remedy} Headwater keeps trying.
      </Notice>
      {asking && (
        <Dialog
          danger
          title="Give up restoring the level?"
          description="Do this if the broker is gone, or was put right by hand. Otherwise it logs every request until it restarts."
          submitLabel="Give up"
          onSubmit={() => forget(cluster, true)}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}

function Restored({ run }: RunProps) {
  const actions = (
    <span className="row">
      <Button small onClick={() => navigate({ page: 'sources', cluster: run.cluster, tab: 'logs' })}>
        Ingest the log…
      </Button>
      <Button small variant="ghost" onClick={() => void forget(run.cluster, false)}>
        Dismiss
      </Button>
    </span>
  );
  return (
    <Notice banner tone="ok" title={describeRestored(run)} action={actions}>
      Now fetch the log from {run.brokers.map(({ address }) => address).join(', ')} and ingest it.{' '}
      {WHERE_THE_LOG_IS}
    </Notice>
  );
}

const NOTICES = { on: Logging, owed: Owed, restored: Restored };

/** Above every page, so that a logger that is on cannot be overlooked. */
export function RequestLogNotices() {
  return useQuery('requestLog.status', {}).data?.map((run) => {
    const RunNotice = NOTICES[run.state];
    return <RunNotice key={run.cluster} run={run} />;
  });
}
