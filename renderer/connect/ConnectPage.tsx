import { Plug, Unplug } from 'lucide-react';
import { useEffect, useEffectEvent, useState } from 'react';
import type { Cluster } from '../../shared/contract/clusters.ts';
import { setScope, useClusters } from '../clusters/store.ts';
import { goBack, navigate, renameInHistory, useNavigation, useRoute } from '../shell/navigation.ts';
import { EmptyState, Loading } from '../ui/EmptyState.tsx';
import { Page } from '../ui/layout.tsx';
import './connect.css';
import { ConnectionForm } from './ConnectionForm.tsx';
import { draftOf, newDraft, presetFor, suggestName, withConfig, type Draft } from './draft.ts';
import { useFileDrop } from './files.tsx';
import { ImportButtons } from './ImportButtons.tsx';
import { RemoveButton } from './RemoveButton.tsx';
import { Start } from './Start.tsx';
import { looksLikeConfig, useImport, type Imported } from './use-import.ts';

/** A new connection that is half filled in survives a look at another page. */
let unfinished: Draft | null = null;

function Editor({ saved, others }: { saved: Cluster | undefined; others: Cluster[] }) {
  const [draft, showDraft] = useState(() => (saved ? draftOf(saved) : unfinished));
  const [imported, setImported] = useState<Imported | null>(null);

  function setDraft(next: Draft | null) {
    if (!saved) unfinished = next;
    showDraft(next);
  }

  const importer = useImport((read) => {
    const next = withConfig(draft ?? newDraft(others), read.config);
    setDraft({ ...next, name: next.name || suggestName(next.bootstrap, read.fileName, others) });
    setImported(read);
  });
  const drop = useFileDrop(importer.read);

  const onPaste = useEffectEvent((event: ClipboardEvent) => {
    const text = event.clipboardData?.getData('text') ?? '';
    // One line pasted into the form must not replace its TLS and its login.
    const isForField =
      (event.target as Element).closest('[role=dialog], .source') || (draft && !text.trim().includes('\n'));
    if (isForField || !looksLikeConfig(text)) return;
    event.preventDefault();
    importer.read(text);
  });
  useEffect(() => {
    const listener = (event: ClipboardEvent) => onPaste(event);
    document.addEventListener('paste', listener);
    return () => document.removeEventListener('paste', listener);
  }, []);

  const route = useRoute();
  function finish({ name }: Cluster) {
    const hasMovedOn = useNavigation.getState().route !== route;
    if (saved) renameInHistory(saved.name, name);
    else unfinished = null;
    if (useClusters.getState().scope !== undefined) setScope(name);
    if (!hasMovedOn) navigate({ page: 'topics' }, { replace: true });
  }

  function cancel() {
    if (saved) return useNavigation.getState().back.length > 0 ? goBack() : navigate({ page: 'topics' });
    setDraft(null);
    setImported(null);
    importer.dismiss();
  }

  return (
    <Page
      icon={Plug}
      title={saved ? `Edit ${saved.name}` : 'Connect a cluster'}
      actions={
        <>
          {saved && <RemoveButton cluster={saved.name} />}
          {draft && !saved?.recording && <ImportButtons importer={importer} />}
        </>
      }
    >
      {saved?.recording ? (
        <EmptyState icon={Unplug} title={`${saved.name} is a recording`}>
          There is no broker behind it, so it has no settings to edit or test.
        </EmptyState>
      ) : (
        <div className="connect" {...drop}>
          {draft ? (
            <ConnectionForm
              draft={draft}
              saved={saved}
              others={others}
              imported={imported}
              importProblem={importer.problem}
              onChange={(changes) => setDraft({ ...draft, ...changes })}
              onSaved={finish}
              onCancel={cancel}
            />
          ) : (
            <Start
              isFirst={others.length === 0}
              importer={importer}
              onAddress={(bootstrap, platform) => {
                importer.dismiss();
                const started = {
                  ...newDraft(others),
                  bootstrap,
                  name: suggestName(bootstrap, undefined, others),
                };
                setDraft({ ...started, ...(platform && presetFor(platform, started)) });
              }}
            />
          )}
        </div>
      )}
    </Page>
  );
}

/** With a cluster, edits that connection. */
export function ConnectPage({ cluster }: { cluster?: string }) {
  const { clusters } = useClusters();
  if (!clusters) return <Loading />;
  const saved = clusters.find(({ name }) => name === cluster);
  if (cluster !== undefined && !saved) {
    return (
      <Page icon={Plug} title={cluster}>
        <EmptyState icon={Unplug} title={`There is no cluster named ${cluster}`}>
          It has been renamed or removed.
        </EmptyState>
      </Page>
    );
  }
  return <Editor key={cluster} saved={saved} others={clusters.filter((each) => each !== saved)} />;
}
