import { Bookmark, Pencil, Trash2, Workflow } from 'lucide-react';
import { useState } from 'react';
import type { SavedQuery } from '../../shared/contract/sql.ts';
import type { Problem } from '../../shared/problem.ts';
import { api } from '../api/client.ts';
import { useQuery } from '../api/use-query.ts';
import { navigate } from '../shell/navigation.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Field, Input } from '../ui/inputs.tsx';
import { ProblemNotice } from '../ui/Notice.tsx';
import { showProblem, showToast } from '../ui/Toasts.tsx';
import { openQuery, useSql } from './store.ts';

/** Saves the editor's text, or renames a saved query. */
function NameDialog({ renaming, onClose }: { renaming?: string; onClose: () => void }) {
  const { text, savedAs } = useSql();
  const [typed, setTyped] = useState(renaming ?? savedAs ?? '');
  const [problem, setProblem] = useState<Problem | null>(null);
  const name = typed.trim();
  const replace = useQuery('queries.list', {}).data?.some((each) => each.name === name) ?? false;
  async function submit(): Promise<void> {
    const reply = await (renaming
      ? api.call('queries.rename', { name: renaming, to: name })
      : api.call('queries.save', { name, query: text, replace }));
    if (!reply.ok) return setProblem(reply.problem);
    if (!renaming || renaming === savedAs) useSql.setState({ savedAs: name });
    onClose();
  }
  return (
    <Dialog
      title={renaming ? 'Rename the query' : 'Save the query'}
      description="Its text is kept on this computer, and not shared with the team."
      submitLabel={renaming ? 'Rename' : replace ? 'Replace' : 'Save'}
      canSubmit={name !== ''}
      onSubmit={submit}
      onClose={onClose}
    >
      <Field label="Name" hint={!renaming && replace && 'This replaces the query that has this name.'}>
        {(control) => (
          <Input
            {...control}
            autoFocus
            maxLength={200}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
        )}
      </Field>
      {problem && <ProblemNotice problem={problem} />}
    </Dialog>
  );
}

export function SaveButton() {
  const empty = useSql(({ text }) => text.trim() === '');
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={Bookmark} disabled={empty} onClick={() => setOpen(true)}>
        Save…
      </Button>
      {open && <NameDialog onClose={() => setOpen(false)} />}
    </>
  );
}

async function remove({ name, query }: SavedQuery): Promise<void> {
  const reply = await api.call('queries.delete', { name });
  if (!reply.ok) return showProblem(reply.problem);
  useSql.setState(({ savedAs }) => ({ savedAs: savedAs === name ? null : savedAs }));
  const undo = () =>
    void api.call('queries.save', { name, query }).then((again) => again.ok || showProblem(again.problem));
  showToast({ tone: 'ok', title: `Deleted “${name}”.`, action: { label: 'Undo', run: undo } });
}

export function SavedQueries() {
  const queries = useQuery('queries.list', {}).data ?? [];
  const savedAs = useSql((state) => state.savedAs);
  const [renaming, setRenaming] = useState<string>();
  if (queries.length === 0) return null;
  return (
    <aside className="sql-saved" aria-label="Saved queries">
      <h2>Saved queries</h2>
      <ul>
        {queries.map((each) => (
          <li key={each.name} aria-current={each.name === savedAs || undefined}>
            <button
              type="button"
              className="truncate grow"
              title={each.query}
              onClick={() => openQuery(each.query, each.name)}
            >
              {each.name}
            </button>
            <IconButton
              small
              icon={Workflow}
              label={`Make a Flink job of ${each.name}`}
              onClick={() =>
                navigate({
                  page: 'jobs',
                  tab: 'new',
                  item: each.name,
                  cluster: useSql.getState().cluster ?? undefined,
                })
              }
            />
            <IconButton
              small
              icon={Pencil}
              label={`Rename ${each.name}`}
              onClick={() => setRenaming(each.name)}
            />
            <IconButton small icon={Trash2} label={`Delete ${each.name}`} onClick={() => void remove(each)} />
          </li>
        ))}
      </ul>
      {renaming && <NameDialog renaming={renaming} onClose={() => setRenaming(undefined)} />}
    </aside>
  );
}
