import type { TagInfo } from '../../shared/contract/glossary.ts';
import { isSensitiveTag } from '../../shared/metadata/sensitive.ts';
import { api } from '../api/client.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Switch } from '../ui/inputs.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { Swatches } from '../ui/Swatches.tsx';
import { TextEntry } from '../ui/TextEntry.tsx';
import { useForm } from '../ui/use-form.ts';
import { changedIn, useSaving } from './saving.ts';
import { defaultColor } from './tag-looks.ts';

export function TagDialog({
  cluster,
  tag,
  onClose,
}: {
  cluster: string;
  tag: TagInfo | undefined;
  onClose: () => void;
}) {
  const initial = {
    name: tag?.name ?? '',
    description: tag?.description ?? '',
    color: tag?.color ?? null,
    sensitive: tag?.sensitive ?? false,
    // Null until it is chosen, since by default it follows `sensitive`.
    spreads: tag && tag.spreads !== tag.sensitive ? tag.spreads : null,
  };
  const [values, bind] = useForm(initial);
  const { problem, save } = useSaving(cluster, onClose);
  const name = values.name.trim();
  const isBuiltIn = isSensitiveTag(name);
  const sensitive = isBuiltIn || values.sensitive;
  const draft = { ...changedIn(initial, values), cluster, name, create: !tag };
  return (
    <Dialog
      title={tag ? `Edit ${tag.name}` : 'New tag'}
      description="A definition holds for the whole team, and for the tag in any letter case."
      submitLabel="Save"
      canSubmit={name !== ''}
      onSubmit={() => save(`Saved the tag ${name}`, api.call('tags.save', draft))}
      onClose={onClose}
    >
      {!tag && <TextEntry label="Name" placeholder="GDPR" {...bind('name')} />}
      <TextEntry label="Description" {...bind('description')} />
      <Swatches value={values.color ?? defaultColor(name)} onChange={bind('color').onChange} />
      <div className="field">
        {isBuiltIn ? (
          <span>Always sensitive</span>
        ) : (
          <Switch checked={sensitive} onChange={bind('sensitive').onChange}>
            Sensitive
          </Switch>
        )}
        <p>A field with this tag is masked in records, SQL and exports.</p>
      </div>
      <div className="field">
        <Switch checked={values.spreads ?? sensitive} onChange={bind('spreads').onChange}>
          Spreads
        </Switch>
        <p>It follows the data downstream, along the lineage.</p>
      </div>
      {initial.sensitive && !sensitive && (
        <Notice tone="warning" title="Its fields will be shown in the clear here.">
          Teammates keep their masks until they accept the change.
        </Notice>
      )}
      {problem && <ProblemNotice problem={problem} />}
    </Dialog>
  );
}
