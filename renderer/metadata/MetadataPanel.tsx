import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Found } from '../../shared/contract/catalog.ts';
import {
  ACCEPTED_PREFIX,
  isFeatureField,
  isTextField,
  tagField,
  tagOf,
} from '../../shared/metadata/fields.ts';
import { formatValue } from '../../shared/format.ts';
import { useQuery } from '../api/use-query.ts';
import { filterTerm, openList } from '../catalog/list-store.ts';
import { useKnowsEdits } from '../clusters/store.ts';
import { LinkedTerms, RuleNotes } from '../glossary/panel.tsx';
import { Button, CopyButton } from '../ui/Button.tsx';
import { Properties, Property, Section } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { Popover } from '../ui/Popover.tsx';
import { SidePanel } from '../ui/SidePanel.tsx';
import { NoValue } from './absence.tsx';
import { Conflict } from './Conflict.tsx';
import { edit } from './edit.ts';
import { DescriptionDialog, FieldEditor } from './FieldEditor.tsx';
import { DeliveryStatus, Sensitivity, Tag } from './labels.tsx';
import { Picker } from './Picker.tsx';
import { FIELD_LABELS } from './wording.ts';
import { isCatalogField } from '../../shared/metadata/app-fields.ts';

function Tags({ entity }: { entity: Found }) {
  const { tags, kind } = entity;
  const setTag = (tag: string, value: boolean) => edit([entity], { field: tagField(tag), value });
  const add = (
    <Button small variant="ghost" icon={Plus}>
      Add tag
    </Button>
  );
  return (
    <div className="row tight wrap tag-editor">
      {tags.map((tag) => (
        <Tag
          key={tag}
          tag={tag}
          onOpen={() => openList(kind === 'group' ? 'groups' : 'topics', filterTerm('tag', tag))}
          onRemove={() => void setTag(tag, false)}
        />
      ))}
      <Popover trigger={add} label="Tags">
        <Picker field="tags" label="Tag" current={tags} onPick={(tag) => setTag(tag, !tags.includes(tag))} />
      </Popover>
    </div>
  );
}

function Description({ entity }: { entity: Found }) {
  const [editing, setEditing] = useState(false);
  return (
    <>
      <button
        type="button"
        className="editable description"
        title="Edit the description"
        onClick={() => setEditing(true)}
      >
        {entity.description ?? <span className="muted">Add a description…</span>}
      </button>
      {editing && (
        <DescriptionDialog entities={[entity]} value={entity.description} onClose={() => setEditing(false)} />
      )}
    </>
  );
}

/** What people wrote about an entity, edited in place. `children` are more properties, from the cluster. */
export function MetadataPanel({ entity, children }: { entity: Found; children?: ReactNode }) {
  const { cluster, id } = entity;
  const { data: fields = [] } = useQuery('metadata.fields', { cluster, entity: id });
  const { data: effects = [] } = useQuery('rules.explain', { cluster, entity: id });
  const { owner: ofOwner = [], tags: ofTags = [] } = Object.groupBy(effects, ({ field }) =>
    field === 'owner' ? 'owner' : 'tags',
  );
  const unset = useKnowsEdits(cluster) ? 'not set' : 'unknown';
  const isShownElsewhere = (field: string) =>
    field.startsWith(ACCEPTED_PREFIX) ||
    isFeatureField(field) ||
    (entity.kind === 'app' ? isCatalogField(field) : field.startsWith('edge:') || field === 'exists');
  const others = fields.filter(
    ({ field, value }) =>
      !isTextField(field) && tagOf(field) === null && !isShownElsewhere(field) && value !== null,
  );
  const unpublished = fields.flatMap(({ live }) => live).find(({ state }) => state !== 'published');
  const delivery = unpublished && (
    <Link to={{ page: 'governance', cluster, tab: 'waiting' }}>
      <DeliveryStatus state={unpublished.state} />
    </Link>
  );
  return (
    <SidePanel label="Metadata">
      {fields.map((state) => state.conflict && <Conflict key={state.field} entity={entity} state={state} />)}
      <Section title="About" aside={delivery}>
        <Description entity={entity} />
        <Properties>
          {(['owner', 'service', 'sensitivity', 'sla'] as const).map((field) => {
            const value = entity[field];
            const shown = field === 'sensitivity' && value ? <Sensitivity value={value} /> : value;
            const trigger = (
              <button
                type="button"
                className="editable"
                aria-label={`${FIELD_LABELS[field]}: ${value ?? unset}`}
              >
                {shown ?? (
                  <NoValue cluster={cluster}>
                    <span className="muted">Not set</span>
                  </NoValue>
                )}
              </button>
            );
            return (
              <Property key={field} label={FIELD_LABELS[field]}>
                <FieldEditor entities={[entity]} field={field} value={value} trigger={trigger} />
              </Property>
            );
          })}
          {others.map(({ field, value }) => (
            <Property key={field} label={field}>
              {formatValue(value)}
            </Property>
          ))}
        </Properties>
        <RuleNotes cluster={cluster} effects={ofOwner} />
      </Section>
      <Section title="Tags">
        <Tags entity={entity} />
        <RuleNotes cluster={cluster} effects={ofTags} />
      </Section>
      <LinkedTerms entity={entity} />
      <Section title="Details">
        <Properties>
          {children}
          <Property label="Id">
            <code className="truncate" title={id}>
              {id}
            </code>
            <CopyButton text={id} label="Copy the id" />
          </Property>
        </Properties>
      </Section>
    </SidePanel>
  );
}
