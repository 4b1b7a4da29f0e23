import { useState } from 'react';
import { STORE_KINDS, type DataStore } from '../../shared/contract/stores.ts';
import type { Reply } from '../../shared/problem.ts';
import { STORE_LABELS } from '../../shared/wording/store.ts';
import { api } from '../api/client.ts';
import { useQuery } from '../api/use-query.ts';
import { useClusters } from '../clusters/store.ts';
import { needsStorePassword } from '../connect/draft.ts';
import { CHECKS } from '../connect/SecurityFields.tsx';
import { SourceField, type SourceForm } from '../connect/SourceField.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { openDialog } from '../ui/DialogHost.tsx';
import { Segmented } from '../ui/inputs.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { SelectEntry } from '../ui/SelectEntry.tsx';
import { TaskButton } from '../ui/TaskButton.tsx';
import { TextEntry } from '../ui/TextEntry.tsx';
import {
  draftOf,
  mayUseTls,
  SECRET,
  settingsOf,
  suggestedName,
  withLoginMoved,
  type StoreDraft,
} from './store-draft.ts';

const LOGINS = [
  { value: 'none', label: 'No login' },
  { value: 'basic', label: 'Password' },
  { value: 'api-key', label: 'API key' },
  { value: 'bearer', label: 'Token' },
] as const;
const KINDS = STORE_KINDS.map((value) => ({ value, label: STORE_LABELS[value] }));
const EXAMPLES = {
  postgres: 'postgres://reader@db.internal:5432/shop',
  elasticsearch: 'https://search.internal:9200',
};
const BY_DEFAULT = {
  postgres: 'As the address says, or else if the server offers it',
  elasticsearch: 'Verify with the system’s authorities',
};

/** With the TLS fields open, the form is taller than a small window. */
const reveal = (element: HTMLElement | null) => void element?.scrollIntoView({ block: 'center' });

type Change = (changes: Partial<StoreDraft>) => void;

function TlsFields({ draft, change, form }: { draft: StoreDraft; change: Change; form: SourceForm }) {
  const checks = CHECKS.map(({ value, label }) => ({ value, label: `Verify ${label.toLowerCase()}` }));
  return (
    <>
      <SelectEntry<StoreDraft['verify']>
        label="TLS"
        value={draft.verify}
        onChange={(verify) => change({ verify })}
        options={[{ value: 'default', label: BY_DEFAULT[draft.kind] }, ...checks]}
      />
      {draft.verify !== 'default' && (
        <>
          <SourceField
            form={form}
            slot="tls.ca"
            label="CA"
            hint="Leave it empty to trust the system’s authorities."
          />
          {needsStorePassword(draft, 'tls.ca', 'tls.caPassword') && (
            <SourceField form={form} slot="tls.caPassword" label="Truststore password" />
          )}
          <SourceField form={form} slot="tls.certificate" label="Client certificate" />
          {needsStorePassword(draft, 'tls.certificate', 'tls.storePassword') && (
            <SourceField form={form} slot="tls.storePassword" label="Keystore password" />
          )}
          {draft.sources['tls.certificate'] && (
            <>
              <SourceField form={form} slot="tls.key" label="Client key" />
              <SourceField form={form} slot="tls.keyPassword" label="Key password" />
            </>
          )}
        </>
      )}
    </>
  );
}

function StoreDialog({ saved, onClose }: { saved: DataStore | undefined; onClose: () => void }) {
  const clusters = useClusters((state) => state.clusters) ?? [];
  const scope = useClusters((state) => state.scope);
  const [cluster, setCluster] = useState(saved?.cluster ?? scope ?? clusters[0]?.name ?? '');
  const [draft, setDraft] = useState(() => draftOf(saved));
  const [outcome, setOutcome] = useState<Reply<{ summary: string; gaps: string[] }>>();
  const change: Change = (changes) => {
    setOutcome(undefined);
    setDraft((before) => ({ ...before, ...changes }));
  };
  const form: SourceForm = {
    draft,
    change,
    errors: {},
    saved: { missingSecrets: saved?.missingSecret ? [SECRET, 'tls.key', 'tls.keyPassword'] : [] },
    hasKeychain: useQuery('clusters.keychain', {}).data?.available,
  };
  const { name, ...changes } = settingsOf(draft);
  const login = draft.kind === 'postgres' ? 'basic' : draft.login;
  const hasUrl = draft.url.trim() !== '';

  function setUrl(url: string): void {
    const kind = /^\s*http/i.test(url)
      ? 'elasticsearch'
      : /^\s*(jdbc:)?postgres/i.test(url)
        ? 'postgres'
        : null;
    change({ url, ...(kind && !saved && { kind }) });
  }

  async function save(): Promise<void> {
    const reply = await (saved
      ? api.call('stores.update', { name, changes })
      : api.call('stores.add', { cluster, name, ...changes }));
    if (!reply.ok) return setOutcome(reply);
    onClose();
    void api.call('stores.test', { name: reply.value.name });
  }

  return (
    <Dialog
      title={saved ? `Edit ${saved.name}` : 'Add a store'}
      description="Only this laptop knows its address and login. Headwater reads its catalog, never its rows."
      submitLabel="Save"
      canSubmit={hasUrl}
      onSubmit={save}
      onClose={onClose}
    >
      {!saved && (
        <div>
          <Segmented label="Kind" value={draft.kind} onChange={(kind) => change({ kind })} options={KINDS} />
        </div>
      )}
      <TextEntry
        label="Address"
        autoFocus
        placeholder={EXAMPLES[draft.kind]}
        value={draft.url}
        onChange={setUrl}
        onBlur={() => setDraft(withLoginMoved)}
      />
      {!saved && (
        <TextEntry
          label="Name"
          hint="Tags are kept under it, so use the same name as your team."
          placeholder={suggestedName(draft)}
          value={draft.name}
          onChange={(name) => change({ name })}
        />
      )}
      {!saved && clusters.length > 1 && (
        <SelectEntry
          label="Beside the cluster"
          value={cluster}
          onChange={setCluster}
          options={clusters.map((each) => ({ value: each.name, label: each.name }))}
        />
      )}
      {draft.kind === 'elasticsearch' && (
        <div>
          <Segmented label="Login" value={login} onChange={(login) => change({ login })} options={LOGINS} />
        </div>
      )}
      {login === 'basic' && (
        <TextEntry label="User" value={draft.username} onChange={(username) => change({ username })} />
      )}
      {login !== 'none' && (
        <SourceField
          form={form}
          slot={SECRET}
          label={LOGINS.find(({ value }) => value === login)?.label ?? ''}
        />
      )}
      {mayUseTls(draft) && <TlsFields draft={draft} change={change} form={form} />}
      <div>
        <TaskButton
          disabled={!hasUrl}
          task={async () =>
            setOutcome(await api.call('stores.try', { cluster, name: name || 'new', ...changes }))
          }
        >
          Test
        </TaskButton>
      </div>
      {outcome && (
        <div ref={reveal}>
          {outcome.ok ? (
            <Notice tone="ok" title={outcome.value.summary}>
              {outcome.value.gaps.join(' ')}
            </Notice>
          ) : (
            <ProblemNotice problem={outcome.problem} />
          )}
        </div>
      )}
    </Dialog>
  );
}

export const editStore = (saved?: DataStore) =>
  openDialog((close) => <StoreDialog saved={saved} onClose={close} />);
