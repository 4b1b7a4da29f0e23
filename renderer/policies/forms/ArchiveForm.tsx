import { parse, stringify } from 'dot-properties';
import { useState } from 'react';
import {
  CATALOGS,
  NEW_CATALOG,
  TEMPLATES,
  VALUE_FORMATS,
  type ArchiveSettings,
} from '../../../shared/policies/archive.ts';
import { useQuery } from '../../api/use-query.ts';
import { Field, Switch, TextArea } from '../../ui/inputs.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { SelectEntry } from '../../ui/SelectEntry.tsx';
import { TextEntry } from '../../ui/TextEntry.tsx';
import type { ActionForm } from './action-form.ts';

type Catalog = NonNullable<ArchiveSettings['catalog']>;
type PartProps = { value: ArchiveSettings; set: (changes: Partial<ArchiveSettings>) => void };

const optionsOf = <Name extends string>(labels: Record<Name, string>) =>
  (Object.keys(labels) as Name[]).map((value) => ({ value, label: labels[value] }));

const CATALOG_EXAMPLES: Record<Catalog['type'], string> = {
  rest: 'https://catalog.example.com',
  glue: '',
  jdbc: 'jdbc:postgresql://db.example.com/lake',
  hive: 'thrift://metastore.example.com:9083',
};

function CatalogFields({ value, onChange }: { value: Catalog; onChange: (value: Catalog) => void }) {
  return (
    <>
      <SelectEntry
        label="Catalog"
        options={optionsOf(CATALOGS)}
        value={value.type}
        onChange={(type) => onChange({ ...value, type, uri: type === 'glue' ? undefined : value.uri })}
      />
      <TextEntry
        label="Namespace"
        value={value.namespace}
        onChange={(namespace) => onChange({ ...value, namespace })}
      />
      {value.type !== 'glue' && (
        <TextEntry
          label="Catalog's address"
          placeholder={CATALOG_EXAMPLES[value.type]}
          value={value.uri ?? ''}
          onChange={(uri) => onChange({ ...value, uri: uri || undefined })}
        />
      )}
    </>
  );
}

function Advanced({ value, set }: PartProps) {
  const [text, setText] = useState(() =>
    stringify(value.config ?? {}, { keySep: '=', lineWidth: null, latin1: false }),
  );
  function changeConfig(typed: string): void {
    setText(typed);
    set({ config: typed.trim() ? (parse(typed) as Record<string, string>) : undefined });
  }
  return (
    <>
      <div className="field-pairs">
        <TextEntry
          label="S3 address"
          placeholder="Amazon's"
          value={value.s3Url ?? ''}
          onChange={(s3Url) => set({ s3Url: s3Url || undefined })}
        />
        {value.template !== 'aiven' && (
          <TextEntry
            label="Write every (seconds)"
            type="number"
            min={1}
            value={value.everySeconds ? `${value.everySeconds}` : ''}
            onChange={(seconds) => set({ everySeconds: Number(seconds) })}
          />
        )}
      </div>
      <div className="field-pairs">
        <TextEntry
          label="Access key id"
          placeholder="${env:S3_KEY_ID}"
          hint="Leave both empty to use the workers' own role."
          value={value.accessKeyId ?? ''}
          onChange={(key) => set({ accessKeyId: key || undefined })}
        />
        <TextEntry
          label="Secret access key"
          placeholder="${env:S3_SECRET}"
          hint="A reference that the workers fill in, never the key."
          value={value.secretAccessKey ?? ''}
          onChange={(key) => set({ secretAccessKey: key || undefined })}
        />
      </div>
      <Field
        label="Connector settings"
        hint="A line of name=value for each. They are laid over the template."
      >
        {(control) => (
          <TextArea
            {...control}
            rows={3}
            placeholder="tasks.max=2"
            value={text}
            onChange={({ target }) => changeConfig(target.value)}
          />
        )}
      </Field>
    </>
  );
}

export const ArchiveForm: ActionForm<ArchiveSettings> = ({ cluster, value, onChange }) => {
  const connects = useQuery('endpoints.list', { cluster }).data?.filter(({ kind }) => kind === 'connect');
  const names = [
    ...new Set([...(connects ?? []).map(({ name }) => name), ...(value.connect ? [value.connect] : [])]),
  ];
  const [showsMore, setShowsMore] = useState(
    Boolean(value.s3Url ?? value.accessKeyId ?? value.secretAccessKey ?? value.config),
  );
  const set = (changes: Partial<ArchiveSettings>) => onChange({ ...value, ...changes });
  return (
    <>
      {connects?.length === 0 && (
        <Notice tone="warning" title={`${cluster} has no Kafka Connect yet.`}>
          Add one under Sources before you approve this.
        </Notice>
      )}
      <div className="field-pairs">
        <SelectEntry
          label="Sink"
          options={optionsOf(TEMPLATES)}
          value={value.template}
          onChange={(template) =>
            set({ template, catalog: template === 'iceberg' ? NEW_CATALOG : undefined })
          }
        />
        <SelectEntry
          label="Values are"
          options={optionsOf(VALUE_FORMATS)}
          value={value.values}
          onChange={(values) => set({ values })}
        />
        <TextEntry
          label="Bucket"
          placeholder="shop-archive"
          value={value.bucket}
          onChange={(bucket) => set({ bucket })}
        />
        <TextEntry label="Folder" value={value.prefix} onChange={(prefix) => set({ prefix })} />
        {value.catalog && <CatalogFields value={value.catalog} onChange={(catalog) => set({ catalog })} />}
        <TextEntry label="Region" value={value.region} onChange={(region) => set({ region })} />
        {(names.length > 1 || value.connect) && (
          <SelectEntry
            label="Kafka Connect"
            options={[
              { value: '', label: 'The only one' },
              ...names.map((name) => ({ value: name, label: name })),
            ]}
            value={value.connect ?? ''}
            onChange={(connect) => set({ connect: connect || undefined })}
          />
        )}
      </div>
      <Switch
        checked={showsMore}
        onChange={(on) => {
          setShowsMore(on);
          if (!on)
            set({ s3Url: undefined, accessKeyId: undefined, secretAccessKey: undefined, config: undefined });
        }}
      >
        Another S3, keys or more settings
      </Switch>
      {showsMore && <Advanced value={value} set={set} />}
    </>
  );
};
