import { useState } from 'react';
import { ROLES, type Role } from '../../shared/contract/tokens.ts';
import type { Problem } from '../../shared/problem.ts';
import { ROLE_HELP } from '../../shared/tokens.ts';
import { api } from '../api/client.ts';
import { Names } from '../metadata/Names.tsx';
import { CopyButton } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { openDialog } from '../ui/DialogHost.tsx';
import { Segmented } from '../ui/inputs.tsx';
import { ProblemNotice } from '../ui/Notice.tsx';
import { SelectEntry } from '../ui/SelectEntry.tsx';
import { TextEntry } from '../ui/TextEntry.tsx';
import { useForm } from '../ui/use-form.ts';
import './tokens.css';

export const ROLE_LABELS: Record<Role, string> = { viewer: 'Viewer', editor: 'Editor', admin: 'Admin' };

const ROLE_OPTIONS = ROLES.map((value) => ({ value, label: ROLE_LABELS[value] }));
const NEVER = 'never';
const EXPIRIES = [
  { value: '7d', label: 'In 7 days' },
  { value: '30d', label: 'In 30 days' },
  { value: '90d', label: 'In 90 days' },
  { value: '365d', label: 'In a year' },
  { value: NEVER, label: 'Never' },
];

const showSecret = (name: string, token: string) =>
  openDialog((close) => (
    <Dialog
      title={`Copy the token ${name}`}
      description="It is shown only now, since Headwater keeps nothing but its hash."
      submitLabel="Done"
      cancelLabel={null}
      onSubmit={async () => close()}
      onClose={close}
    >
      <div className="row token-secret">
        <code className="grow">{token}</code>
        <CopyButton text={token} label="Copy the token" />
      </div>
      <p className="muted">
        Send it with each request as <code>Authorization: Bearer TOKEN</code>.
      </p>
    </Dialog>
  ));

function TokenDialog({ cluster, onClose }: { cluster: string; onClose: () => void }) {
  const [{ expires, ...draft }, bind] = useForm({
    name: '',
    role: 'editor' as Role,
    expires: '90d',
    barredTags: [] as string[],
  });
  const [problem, setProblem] = useState<Problem>();

  async function create(): Promise<void> {
    const expiry = expires === NEVER ? undefined : expires;
    const reply = await api.call('tokens.create', { ...draft, cluster, expires: expiry });
    if (reply.ok) showSecret(reply.value.name, reply.value.token);
    else setProblem(reply.problem);
  }

  return (
    <Dialog
      title="Create a token"
      description={`It works in the workspace of ${cluster}, and in no other.`}
      submitLabel="Create"
      canSubmit={draft.name.trim() !== ''}
      onSubmit={create}
      onClose={onClose}
    >
      <TextEntry
        label="Name"
        hint="History shows it as the author of what the token writes."
        placeholder="deploy-pipeline"
        autoFocus
        maxLength={100}
        {...bind('name')}
      />
      <div className="field">
        <label aria-hidden>Role</label>
        <div>
          <Segmented label="Role" options={ROLE_OPTIONS} {...bind('role')} />
        </div>
        <p>{ROLE_HELP[draft.role]}.</p>
      </div>
      <SelectEntry label="Expires" options={EXPIRIES} {...bind('expires')} />
      <div className="field" role="group" aria-label="Barred from">
        <label aria-hidden>Barred from</label>
        <Names
          field="tags"
          label="Add a tag"
          names={draft.barredTags}
          onChange={bind('barredTags').onChange}
        />
        <p>It can neither see nor change what has one of these tags.</p>
      </div>
      {problem && <ProblemNotice problem={problem} />}
    </Dialog>
  );
}

export const createToken = (cluster: string) =>
  openDialog((close) => <TokenDialog cluster={cluster} onClose={close} />);
