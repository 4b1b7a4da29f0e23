import { Bookmark, BookmarkPlus } from 'lucide-react';
import { useState } from 'react';
import type { Search } from '../../shared/contract/personal.ts';
import { act } from '../api/act.ts';
import { IconButton } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { openDialog } from '../ui/DialogHost.tsx';
import { MenuButton } from '../ui/MenuButton.tsx';
import { TextEntry } from '../ui/TextEntry.tsx';
import { openSearch, usePersonal } from './store.ts';

export const describeSearch = (search: Search): string =>
  (search.in === 'records' ? [search.text, search.where].filter(Boolean).join(', ') : search.query).trim();

function SaveDialog({ search, onClose }: { search: Search; onClose: () => void }) {
  const [name, setName] = useState(describeSearch(search).slice(0, 100));
  const replace = usePersonal(({ searches }) => searches.some((each) => each.name === name.trim()));
  return (
    <Dialog
      title="Save this search"
      description={`It will be on Home and in the palette.${search.in === 'records' ? ' Its text is written to the data folder, so leave out what is personal or secret.' : ''}`}
      submitLabel={replace ? 'Replace' : 'Save'}
      canSubmit={name.trim() !== ''}
      onSubmit={async () => (await act('personal.saveSearch', { name, search, replace })) && onClose()}
      onClose={onClose}
    >
      <TextEntry autoFocus label="Name" maxLength={100} value={name} onChange={setName} />
    </Dialog>
  );
}

/** Saves what is typed, and opens what was saved on this page. */
export function SavedSearches({ search }: { search: Search }) {
  const saved = usePersonal(({ searches }) => searches).filter((each) => each.search.in === search.in);
  const save = () => openDialog((close) => <SaveDialog search={search} onClose={close} />);
  return (
    <>
      {describeSearch(search) !== '' && (
        <IconButton icon={BookmarkPlus} label="Save this search" onClick={save} />
      )}
      {saved.length > 0 && (
        <MenuButton
          label="Saved searches"
          groups={[saved.map((each) => ({ label: each.name, icon: Bookmark, run: () => openSearch(each) }))]}
        >
          Saved
        </MenuButton>
      )}
    </>
  );
}
