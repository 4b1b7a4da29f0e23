import { FileCode, X } from 'lucide-react';
import { useState } from 'react';
import type { SideDecoding } from '../../shared/contract/decoding.ts';
import type { FormatChoice } from '../../shared/contract/payload.ts';
import { useQuery } from '../api/use-query.ts';
import { FileButton } from '../connect/files.tsx';
import { IconButton } from '../ui/Button.tsx';
import { Input, Select } from '../ui/inputs.tsx';
import { FORMAT_LABELS } from './labels.ts';

interface Props {
  title: string;
  settings: SideDecoding;
  onChange: (settings: SideDecoding) => void;
}

const FORMATS = Object.entries(FORMAT_LABELS).map(([value, label]) => ({
  value: value as FormatChoice,
  label,
}));
const DELIMITERS = { '': 'Detect', ',': 'Comma', ';': 'Semicolon', '\t': 'Tab', '|': 'Bar' };

interface ListProps {
  label: string;
  placeholder: string;
  items: string[] | undefined;
  onChange: (items: string[] | undefined) => void;
}

/** It keeps its own text, so that a comma just typed is not tidied away. */
function ListInput({ label, placeholder, items = [], onChange }: ListProps) {
  const [text, setText] = useState(items.join(', '));
  return (
    <Input
      aria-label={label}
      placeholder={placeholder}
      value={text}
      onChange={({ target }) => {
        setText(target.value);
        const typed = target.value.split(',').flatMap((item) => item.trim() || []);
        onChange(typed.length > 0 ? typed : undefined);
      }}
    />
  );
}

function CsvSettings({ title, settings, onChange }: Props) {
  const { delimiter = '', columns } = settings;
  return (
    <>
      <span>Delimiter</span>
      <Select
        label={`${title}: delimiter`}
        value={delimiter}
        options={Object.entries({
          ...(delimiter in DELIMITERS ? {} : { [delimiter]: delimiter }),
          ...DELIMITERS,
        }).map(([value, label]) => ({ value, label }))}
        onChange={(next) => onChange({ ...settings, delimiter: next || undefined })}
      />
      <span>Columns</span>
      <ListInput
        label={`${title}: columns`}
        placeholder="c1, c2, c3…"
        items={columns}
        onChange={(next) => onChange({ ...settings, columns: next })}
      />
    </>
  );
}

function SchemaSettings({ title, settings, onChange }: Props) {
  const { format, schemaFile, importRoots, message = '' } = settings;
  const { data } = useQuery('decoding.inspect', schemaFile ? { schemaFile, importRoots } : null);
  function choose(file: File) {
    // A .json file may hold Avro or a JSON Schema, which the engine tells apart.
    const implied = /\.proto$/i.test(file.name) ? 'protobuf' : /\.json$/i.test(file.name) ? 'auto' : 'avro';
    onChange({ format: implied, schemaFile: window.desktop.pathOf(file), importRoots });
  }
  const messages = [...new Set([...(data?.messages ?? []), message])].filter(Boolean);
  return (
    <>
      <span>Schema</span>
      <span className="decoding-file">
        <FileButton icon={FileCode} title={schemaFile} onFile={choose}>
          <span>{schemaFile?.split(/[\\/]/).at(-1) ?? 'Choose a file…'}</span>
        </FileButton>
        {schemaFile ? (
          <IconButton icon={X} label="Use the registry, not this file" onClick={() => onChange({ format })} />
        ) : (
          <span className="muted">or use the registry</span>
        )}
      </span>
      {schemaFile && format === 'protobuf' && (
        <>
          <span>Message</span>
          <Select
            label={`${title}: message`}
            value={message}
            options={[
              { value: '', label: 'As each record says' },
              ...messages.map((name) => ({ value: name, label: name })),
            ]}
            onChange={(next) => onChange({ ...settings, message: next || undefined })}
          />
        </>
      )}
      {schemaFile && (
        <>
          <span>Imports</span>
          <ListInput
            label={`${title}: import folders`}
            placeholder="Other folders to look in"
            items={importRoots}
            onChange={(next) => onChange({ ...settings, importRoots: next })}
          />
        </>
      )}
    </>
  );
}

export function SideSettings(props: Props) {
  const { format = 'auto' } = props.settings;
  return (
    <div className="decoding-settings">
      <span>Format</span>
      <Select
        label={`${props.title}: format`}
        value={format}
        options={FORMATS}
        onChange={(next) => props.onChange({ format: next })}
      />
      {format === 'csv' && <CsvSettings {...props} />}
      {(format === 'auto' || format === 'avro' || format === 'protobuf' || format === 'json-schema') && (
        <SchemaSettings {...props} />
      )}
    </div>
  );
}
