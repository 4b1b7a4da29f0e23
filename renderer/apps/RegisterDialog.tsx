import { useState } from 'react';
import { DEFAULT_INTERVAL_MS, describeCollision } from '../../shared/metadata/app-fields.ts';
import type { Registered, Registration } from '../../shared/contract/apps.ts';
import { plural } from '../../shared/format.ts';
import type { Problem, Reply } from '../../shared/problem.ts';
import { api } from '../api/client.ts';
import { useQuery } from '../api/use-query.ts';
import { report } from '../metadata/edit.ts';
import { navigate } from '../shell/navigation.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Field, TextArea } from '../ui/inputs.tsx';
import { ProblemNotice } from '../ui/Notice.tsx';
import { TextEntry } from '../ui/TextEntry.tsx';
import { showProblem, showToast } from '../ui/Toasts.tsx';
import './apps.css';

const TEXTS = {
  owner: 'Owner',
  environment: 'Environment',
  type: 'Type',
  version: 'Version',
  deployment: 'Deployment',
};
const LISTS = {
  inputs: 'Reads topics',
  outputs: 'Writes topics',
  clientIds: 'Client ids',
  groups: 'Consumer groups',
  principals: 'Principals',
  transactionalIds: 'Transactional ids',
};

const keysOf = <Key extends string>(labels: Record<Key, string>) => Object.keys(labels) as Key[];
const linesOf = (text = '') =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);

export function reportRegistered(reply: Reply<Registered>): boolean {
  const { apps = [], rejected = [], warnings = [], collisions = [] } = reply.ok ? reply.value : {};
  const saved = report(
    reply,
    `Registered ${apps.length === 1 ? apps[0]?.name : plural(apps.length, 'application')}`,
  );
  [...rejected, ...warnings].forEach(showProblem);
  if (collisions.length > 0)
    showToast({
      tone: 'warning',
      title: 'Claims overlap',
      detail: collisions.slice(0, 3).map(describeCollision).join(' '),
    });
  return saved;
}

interface RegisterDialogProps {
  cluster: string;
  /** With a name, it is edited, and what the form leaves out is removed. Without, these are only filled in. */
  initial?: Partial<Registration>;
  onClose: () => void;
}

export function RegisterDialog({ cluster, initial = {}, onClose }: RegisterDialogProps) {
  const isEdit = initial.name !== undefined;
  const [problem, setProblem] = useState<Problem>();
  const [draft, setDraft] = useState<Record<string, string>>(() => ({
    name: initial.name ?? '',
    runners: initial.runners?.map(({ url }) => url).join('\n') ?? '',
    ...Object.fromEntries(keysOf(TEXTS).map((key) => [key, initial[key] ?? ''])),
    ...Object.fromEntries(keysOf(LISTS).map((key) => [key, initial[key]?.join('\n') ?? ''])),
  }));
  const name = draft.name?.trim() ?? '';
  const apps = useQuery('apps.list', { cluster }).data ?? [];
  const teams = useQuery('teams.list', { cluster }).data ?? [];
  const set = (key: string) => (value: string) => setDraft({ ...draft, [key]: value });

  async function submit(): Promise<void> {
    const app: Registration = {
      name,
      runners: linesOf(draft.runners).map(
        (url) => initial.runners?.find((each) => each.url === url) ?? { url },
      ),
    };
    for (const key of keysOf(TEXTS)) app[key] = draft[key]?.trim() || (isEdit ? null : undefined);
    for (const key of keysOf(LISTS)) app[key] = linesOf(draft[key]);
    const reply = await api.call('apps.register', {
      cluster,
      apps: [app],
      lists: isEdit ? 'replace' : 'add',
    });
    if (!reply.ok) return setProblem(reply.problem);
    reportRegistered(reply);
    onClose();
    if (Object.keys(initial).length === 0) navigate({ page: 'app', cluster, name });
  }

  const listField = (key: string, label: string, hint?: string) => (
    <Field key={key} label={label} hint={hint}>
      {(control) => (
        <TextArea
          {...control}
          className="mono"
          rows={key === 'runners' ? 2 : 3}
          wrap="off"
          value={draft[key]}
          onChange={({ target }) => set(key)(target.value)}
        />
      )}
    </Field>
  );

  return (
    <Dialog
      title={isEdit ? `Edit ${name}` : 'Register an application'}
      description="The whole team sees it. Lists take one name a line, and an id that ends in * is a prefix."
      submitLabel={isEdit ? 'Save' : 'Register'}
      canSubmit={name !== ''}
      onSubmit={submit}
      onClose={onClose}
    >
      <div className="field-pairs register-form">
        <TextEntry
          label="Name"
          list="known-apps"
          autoFocus={!isEdit}
          disabled={isEdit}
          hint={!isEdit && apps.some((app) => app.name === name) && 'It exists, so this adds to it.'}
          value={draft.name ?? ''}
          onChange={set('name')}
        />
        {keysOf(TEXTS).map((key) => (
          <TextEntry
            key={key}
            label={TEXTS[key]}
            list={key === 'owner' ? 'known-teams' : undefined}
            value={draft[key] ?? ''}
            onChange={set(key)}
          />
        ))}
        {keysOf(LISTS).map((key) => listField(key, LISTS[key]))}
      </div>
      {listField(
        'runners',
        'Health URLs',
        `One for each runner. A new one is asked every ${DEFAULT_INTERVAL_MS / 1000} s, by laptops that allow its host.`,
      )}
      {Object.entries({ 'known-apps': apps, 'known-teams': teams }).map(([id, all]) => (
        <datalist key={id} id={id}>
          {all.map((each) => (
            <option key={each.name} value={each.name} />
          ))}
        </datalist>
      ))}
      {problem && <ProblemNotice problem={problem} />}
    </Dialog>
  );
}
