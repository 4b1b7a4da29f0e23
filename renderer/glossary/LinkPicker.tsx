import { Command } from 'cmdk';
import { Check } from 'lucide-react';
import { useState } from 'react';
import type { Entity } from '../../shared/contract/common.ts';
import { api } from '../api/client.ts';
import { iconOf } from '../catalog/kinds.ts';
import { reportWithUndo } from './saving.ts';

export async function setLink(term: string, { cluster, id, name }: Entity, linked: boolean): Promise<void> {
  const reply = await api.call('terms.link', { cluster, name: term, entities: [id], linked });
  reportWithUndo(cluster, reply, linked ? `Linked ${term} to ${name}` : `Unlinked ${term} from ${name}`);
}

interface LinkPickerProps {
  label: string;
  /** A hook, so that nothing is asked until the picker opens. */
  useChoices: (typed: string) => (Entity & { note?: string })[];
  linkedIds: string[];
  whenNone: (typed: string) => string;
  onPick: (choice: Entity, linked: boolean) => Promise<void>;
}

/** Stays open, so that several can be linked in a row. */
export function LinkPicker({ label, useChoices, linkedIds, whenNone, onPick }: LinkPickerProps) {
  const [text, setText] = useState('');
  const choices = useChoices(text.trim());
  return (
    <Command label={label} shouldFilter={false} vimBindings={false} className="link-picker">
      <Command.Input value={text} onValueChange={setText} placeholder={`${label}…`} />
      <Command.List>
        <Command.Empty>{whenNone(text.trim())}</Command.Empty>
        {choices.map((choice) => {
          const [Icon, isLinked] = [iconOf(choice.kind), linkedIds.includes(choice.id)];
          return (
            <Command.Item key={choice.id} value={choice.id} onSelect={() => void onPick(choice, !isLinked)}>
              <Icon />
              <span className="truncate grow" title={choice.name}>
                {choice.name}
              </span>
              {choice.note && <span className="muted truncate">{choice.note}</span>}
              {isLinked && <Check aria-label="Linked" />}
            </Command.Item>
          );
        })}
      </Command.List>
    </Command>
  );
}
