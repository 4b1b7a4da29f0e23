import type { Term } from '../../shared/contract/glossary.ts';
import { plural } from '../../shared/format.ts';
import { splitList } from '../../shared/wording/glossary.ts';
import { api } from '../api/client.ts';
import { useQuery } from '../api/use-query.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { openDialog } from '../ui/DialogHost.tsx';
import { Field, TextArea } from '../ui/inputs.tsx';
import { ProblemNotice } from '../ui/Notice.tsx';
import { SelectEntry } from '../ui/SelectEntry.tsx';
import { TextEntry } from '../ui/TextEntry.tsx';
import { useForm } from '../ui/use-form.ts';
import { changedIn, useSaving } from './saving.ts';

interface TermDialogProps {
  cluster: string;
  /** Absent for a new one. */
  term?: Term | undefined;
  parent?: string;
  onSaved?: (name: string) => void;
}

function TermDialog({
  cluster,
  term,
  parent = '',
  onSaved,
  onClose,
}: TermDialogProps & { onClose: () => void }) {
  const initial = {
    name: term?.name ?? '',
    description: term?.description ?? '',
    synonyms: term?.synonyms.join(', ') ?? '',
    steward: term?.steward ?? '',
    parent: term?.parent ?? parent,
  };
  const [values, bind] = useForm(initial);
  const { data: terms = [] } = useQuery('terms.list', { cluster });
  const { problem, save } = useSaving(cluster, () => {
    onClose();
    onSaved?.(values.name.trim());
  });
  const parents = terms.filter(
    ({ name, ancestors }) => name !== term?.name && !ancestors.includes(term?.name ?? ''),
  );

  function submit() {
    const { name, synonyms, ...rest } = term ? changedIn(initial, values) : values;
    const naming = term ? { name: term.name, rename: name } : { name: values.name, create: true };
    const draft = {
      ...rest,
      ...naming,
      cluster,
      synonyms: synonyms === undefined ? undefined : splitList(synonyms),
    };
    return save(`Saved the term ${values.name.trim()}`, api.call('terms.save', draft));
  }

  return (
    <Dialog
      title={term ? `Edit ${term.name}` : 'New term'}
      description="A word of your business, and what it means. The whole team sees it."
      submitLabel="Save"
      canSubmit={values.name.trim() !== ''}
      onSubmit={submit}
      onClose={onClose}
    >
      <TextEntry label="Name" placeholder="Customer" {...bind('name')} />
      <Field label="Definition">
        {(control) => (
          <TextArea
            {...control}
            rows={4}
            value={values.description}
            onChange={({ target }) => bind('description').onChange(target.value)}
          />
        )}
      </Field>
      <TextEntry
        label="Synonyms"
        placeholder="client, buyer"
        hint="Searching for one finds the term, and what is linked to it."
        {...bind('synonyms')}
      />
      <div className="field-pairs">
        <SelectEntry
          label="Parent"
          options={[
            { value: '', label: 'None' },
            ...parents.map(({ name, ancestors }) => ({
              value: name,
              label: [...ancestors, name].join(' › '),
            })),
          ]}
          {...bind('parent')}
        />
        <TextEntry label="Steward" placeholder="A person or a team" {...bind('steward')} />
      </div>
      {problem && <ProblemNotice problem={problem} />}
    </Dialog>
  );
}

export const editTerm = (props: TermDialogProps) =>
  openDialog((close) => <TermDialog {...props} onClose={close} />);

export const describeTermDeletion = ({ links }: Term): string =>
  `${links > 0 ? `It is unlinked from ${plural(links, 'entity', 'entities')}. ` : ''}Any terms under it move up.`;
