import { useState } from 'react';
import type { KeyChoice, KeyStatus } from '../../shared/contract/copies.ts';
import type { Problem } from '../../shared/problem.ts';
import { api } from '../api/client.ts';
import { useQuery } from '../api/use-query.ts';
import { Button, CopyButton } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { SelectEntry } from '../ui/SelectEntry.tsx';
import { TextEntry } from '../ui/TextEntry.tsx';

const PLACES = [
  { value: 'new', label: 'Make a new one, in the keychain', entry: null },
  { value: 'value', label: 'Paste one into the keychain', entry: 'Key' },
  { value: 'file', label: 'Read it from a file', entry: 'Path' },
  { value: 'env', label: 'Read it from an environment variable', entry: 'Variable' },
] as const;

function KeyDialog({ current, onClose }: { current: KeyStatus | null; onClose: () => void }) {
  const [from, setFrom] = useState<KeyChoice['from']>('new');
  const [text, setText] = useState('');
  const [problem, setProblem] = useState<Problem | null>(null);
  const entry = PLACES.find(({ value }) => value === from)?.entry;
  const replace = problem?.code === 'key-exists';
  async function save(): Promise<void> {
    const key = {
      new: { from },
      value: { from, value: text },
      file: { from, path: text },
      env: { from, variable: text },
    }[from] as KeyChoice;
    const reply = await api.call('pseudonyms.setKey', { key, replace });
    if (reply.ok) onClose();
    else setProblem(reply.problem);
  }
  return (
    <Dialog
      title="Pseudonym key"
      description="The same key gives the same tokens. A key that is made here cannot be read back, so if a teammate or a server is to run the copy too, use a file or a variable."
      submitLabel={replace ? 'Replace the key' : 'Save'}
      danger={replace}
      onSubmit={save}
      onClose={onClose}
    >
      <SelectEntry
        label="Where from"
        options={PLACES}
        value={from}
        onChange={(next) => (setFrom(next), setText(''), setProblem(null))}
      />
      {entry && (
        <TextEntry
          label={entry}
          type={from === 'value' ? 'password' : 'text'}
          value={text}
          onChange={(next) => (setText(next), setProblem(null))}
        />
      )}
      {replace ? (
        <Notice tone="warning" title={`This is not the key ${current?.fingerprint}.`}>
          Copies that were made with that one stop until they are deleted and made afresh.
        </Notice>
      ) : (
        problem && <ProblemNotice problem={problem} />
      )}
    </Dialog>
  );
}

function TokenDialog({ onClose }: { onClose: () => void }) {
  const [value, setValue] = useState('');
  const { data, problem } = useQuery('pseudonyms.token', value ? { value } : null, { keepPrevious: true });
  return (
    <Dialog
      title="Look a token up"
      description="What a value becomes in a copy. Letter case and spaces count."
      submitLabel="Done"
      cancelLabel={null}
      onSubmit={async () => onClose()}
      onClose={onClose}
    >
      <TextEntry autoFocus label="Value" value={value} onChange={setValue} />
      {problem && <ProblemNotice problem={problem} />}
      {data && (
        <p className="row">
          <code>{data.token}</code>
          <CopyButton text={data.token} label="Copy the token" />
        </p>
      )}
    </Dialog>
  );
}

/** This laptop's key. It is no part of any policy's text. */
export function PseudonymKey() {
  const { data: key } = useQuery('pseudonyms.key', {});
  const [open, setOpen] = useState<'key' | 'token' | null>(null);
  if (key === undefined) return null;
  const close = () => setOpen(null);
  return (
    <>
      <Notice
        tone={key && !key.problem ? undefined : 'warning'}
        title={
          key ? `The key ${key.fingerprint} is kept in ${key.keptIn}.` : 'This laptop has no pseudonym key.'
        }
        action={
          <span className="row">
            {key && (
              <Button small onClick={() => setOpen('token')}>
                Look up…
              </Button>
            )}
            <Button small onClick={() => setOpen('key')}>
              {key ? 'Change…' : 'Set a key…'}
            </Button>
          </span>
        }
      >
        {key?.problem
          ? `${key.problem.message} ${key.problem.remedy}`
          : key
            ? 'It is never shared.'
            : 'Nothing is copied without one.'}
      </Notice>
      {open === 'key' && <KeyDialog current={key} onClose={close} />}
      {open === 'token' && <TokenDialog onClose={close} />}
    </>
  );
}
