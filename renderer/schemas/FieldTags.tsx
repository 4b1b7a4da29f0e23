import { Plus } from 'lucide-react';
import type { Entity } from '../../shared/contract/common.ts';
import type { TopicField } from '../../shared/contract/schemas.ts';
import { tagField } from '../../shared/metadata/fields.ts';
import { readablePath } from '../../shared/store-ids.ts';
import { edit } from '../metadata/edit.ts';
import { Tag } from '../metadata/labels.tsx';
import { Picker } from '../metadata/Picker.tsx';
import { IconButton } from '../ui/Button.tsx';
import { Popover } from '../ui/Popover.tsx';

/** Edited in place. A tag that the schema gives can be changed only in the registry. */
export function FieldTags({
  entity,
  field: { path, tags, ownTags },
}: {
  entity: Entity;
  field: Pick<TopicField, 'path' | 'tags' | 'ownTags'>;
}) {
  const setTag = (tag: string, value: boolean) => edit([entity], { field: tagField(tag), value });
  return (
    // The row would open on a click, also on one in the popover.
    <span className="row tight field-tags" onClick={(event) => event.stopPropagation()}>
      {tags.map((tag) => (
        <Tag
          key={tag}
          tag={tag}
          onRemove={ownTags.includes(tag) ? () => void setTag(tag, false) : undefined}
        />
      ))}
      <Popover trigger={<IconButton small icon={Plus} label={`Tag ${readablePath(path)}`} />} label="Tags">
        <Picker
          field="tags"
          label="Tag"
          current={ownTags}
          onPick={(tag) => setTag(tag, !ownTags.includes(tag))}
        />
      </Popover>
    </span>
  );
}
