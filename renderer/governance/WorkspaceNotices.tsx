import { useState } from 'react';
import type { WorkspaceStatus } from '../../shared/contract/governance.ts';
import { plural } from '../../shared/format.ts';
import { api } from '../api/client.ts';
import { Button, CopyButton } from '../ui/Button.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { showProblem } from '../ui/Toasts.tsx';

interface ActionProps {
  method: 'governance.exchange' | 'governance.republish';
  cluster: string;
  children: string;
}

export function WorkspaceAction({ method, cluster, children }: ActionProps) {
  const [busy, setBusy] = useState(false);
  async function run(): Promise<void> {
    setBusy(true);
    const reply = await api.call(method, { cluster });
    setBusy(false);
    if (!reply.ok) showProblem(reply.problem);
  }
  return (
    <Button small busy={busy} onClick={() => void run()}>
      {children}
    </Button>
  );
}

export function WorkspaceNotices({ workspace, cluster }: { workspace: WorkspaceStatus; cluster: string }) {
  const { topic, lost, missing, readProblem, publishProblem, blocked, queued } = workspace;
  const republish = (
    <WorkspaceAction method="governance.republish" cluster={cluster}>
      Publish them again
    </WorkspaceAction>
  );
  return (
    <>
      {lost && (
        <Notice
          banner
          tone="danger"
          title={`${topic} was ${lost === 'deleted' ? 'deleted' : 'deleted and made anew'}.`}
          action={republish}
        >
          This laptop still has {plural(missing, 'edit')} that the topic lacks.
        </Notice>
      )}
      {publishProblem && (
        <ProblemNotice
          banner
          tone={blocked > 0 ? 'danger' : queued > 0 ? 'warning' : 'neutral'}
          problem={publishProblem}
          action={blocked > 0 && <CopyButton text={publishProblem.remedy} label="Copy the cure" />}
        />
      )}
      {readProblem && readProblem.message !== publishProblem?.message && (
        <Notice banner tone="warning" title="Edits from other laptops may be missing.">
          {readProblem.message} {readProblem.remedy}
        </Notice>
      )}
    </>
  );
}
