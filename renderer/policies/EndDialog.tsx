import type { Policy } from '../../shared/contract/policies.ts';
import { plural } from '../../shared/format.ts';
import { act } from '../api/act.ts';
import { api } from '../api/client.ts';
import { report } from '../metadata/edit.ts';
import { navigate } from '../shell/navigation.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { openPlans } from './PlansDialog.tsx';

export type Ending = 'revoke' | 'remove' | 'abandon';

export function EndDialog({
  policy,
  ending,
  onClose,
}: {
  policy: Policy;
  ending: Ending;
  onClose: () => void;
}) {
  const { cluster, name, made } = policy;
  const next = made > 0 ? ` Next, you can withdraw the ${plural(made, 'thing')} that it made from here.` : '';
  const { title, description, label, run } = {
    revoke: {
      title: `Stop running ${name} here?`,
      description: `The team keeps it, and other computers go on running it.${next}`,
      label: 'Revoke',
      run: () => act('policies.revoke', { cluster, name }),
    },
    remove: {
      title: `Remove ${name} for the whole team?`,
      description: `It stops wherever it runs.${next}`,
      label: 'Remove',
      run: async () => report(await api.call('policies.remove', { cluster, name }), `Removed ${name}`),
    },
    abandon: {
      title: `Keep what ${name} made for good?`,
      description: 'Nothing changes on the servers. From then on no policy withdraws it.',
      label: 'Keep it',
      run: () => act('policies.abandon', { cluster, name }),
    },
  }[ending];

  async function submit(): Promise<void> {
    if (!(await run())) return;
    onClose();
    if (made > 0 && ending !== 'abandon') openPlans(policy, 'withdraw');
    else if (ending === 'remove' || policy.status === 'removed')
      navigate({ page: 'policies' }, { replace: true });
  }
  return (
    <Dialog
      danger={ending === 'remove'}
      title={title}
      description={description}
      submitLabel={label}
      onSubmit={submit}
      onClose={onClose}
    />
  );
}
