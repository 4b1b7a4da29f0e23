import { useState } from 'react';
import { act } from '../api/act.ts';
import { Names } from '../metadata/Names.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Section } from '../ui/layout.tsx';
import { usePersonal } from './store.ts';

export function ChooseDialog({ onClose }: { onClose: () => void }) {
  const [teams, setTeams] = useState(usePersonal.getState().teams);
  const [tags, setTags] = useState(usePersonal.getState().tags);
  return (
    <Dialog
      title="Your view"
      description="What your teams own, and what has your tags, comes first on Home, in lists and in the graph. Nothing is hidden, and the choice stays on this laptop."
      submitLabel="Save"
      onSubmit={async () => (await act('personal.choose', { teams, tags })) && onClose()}
      onClose={onClose}
    >
      <Section title="Your teams">
        <Names field="owner" label="Add a team" names={teams} onChange={setTeams} />
      </Section>
      <Section title="Your tags">
        <Names field="tags" label="Add a tag" names={tags} onChange={setTags} />
      </Section>
    </Dialog>
  );
}
