import { FileText, FolderOpen, KeyRound } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { isPem, type Cluster, type Slot, type Source } from '../../shared/contract/clusters.ts';
import { isPasswordSlot } from '../../shared/connections/secret-slots.ts';
import { Button } from '../ui/Button.tsx';
import { Field, Input, Select, TextArea } from '../ui/inputs.tsx';
import type { Draft, Errors, FormProps } from './draft.ts';
import { FileButton, useFileDrop } from './files.tsx';
import { FieldError } from './TextField.tsx';

export interface SecretsProps extends FormProps {
  saved: Cluster | undefined;
  /** Undefined until the keychain has answered. */
  hasKeychain: boolean | undefined;
}

/** All that one field needs of its form. */
export interface SourceForm extends Pick<SecretsProps, 'hasKeychain'> {
  draft: Pick<Draft, 'sources'>;
  errors: Errors;
  change: (changes: Pick<Draft, 'sources'>) => void;
  saved: Pick<Cluster, 'missingSecrets'> | undefined;
}

const BLANK = {
  value: { from: 'value', value: '' },
  file: { from: 'file', path: '' },
  env: { from: 'env', variable: '' },
} as const satisfies Record<string, Source>;

type Editable = Extract<Source, { from: keyof typeof BLANK }>;
const isEditable = (source: Source): source is Editable => source.from in BLANK;

const PASSWORD_KINDS = [
  { value: 'value', label: 'Typed' },
  { value: 'file', label: 'File' },
  { value: 'env', label: 'Variable' },
] as const;

const PEM_KINDS = [
  { value: 'file', label: 'File' },
  { value: 'value', label: 'PEM text' },
  { value: 'env', label: 'Variable' },
] as const;

const REQUIRED_SLOTS: Slot[] = ['sasl.password', 'sasl.secret', 'sasl.awsSecret', 'tunnel.password'];

const warning = (text: string) => (
  <span className="toned" data-tone="warning">
    {text}
  </span>
);

/** A long path is told from another by its end. */
function showEnd(input: HTMLInputElement | null): void {
  if (input && input !== document.activeElement) input.scrollLeft = input.scrollWidth;
}

/** Where a secret will be once the connection is saved. */
function whereKept(source: Source, hasKeychain: boolean | undefined): ReactNode {
  if (source.from === 'env')
    return 'Read at each connect, from the environment that Headwater was started in.';
  if (source.from === 'file') return 'Read from this file at each connect, and never copied.';
  if (source.from !== 'value' || hasKeychain === undefined) return undefined;
  return hasKeychain
    ? 'Will be kept in this computer’s keychain.'
    : warning('No keychain here, so it is kept only in memory until Headwater quits.');
}

function Kept({ source, ...control }: { source: Exclude<Source, Editable> } & ComponentProps<'output'>) {
  const isFile = 'path' in source;
  const place = isFile
    ? `${source.from === 'property' ? `${source.key} in` : 'Stays in'} ${source.path.split(/[\\/]/).at(-1)}`
    : { keychain: 'In the keychain', memory: 'In memory until Headwater quits' }[source.from];
  return (
    <output {...control} className="input kept" title={isFile ? source.path : undefined}>
      {isFile ? <FileText /> : <KeyRound />}
      <span className="truncate">{place}</span>
    </output>
  );
}

interface SourceFieldProps {
  form: SourceForm;
  slot: Slot;
  label: string;
  hint?: string;
}

/** A password, a key or a certificate: typed, or a reference to where it lives. A saved secret is never shown. */
export function SourceField({ form, slot, label, hint }: SourceFieldProps) {
  const { draft, errors, change, saved, hasKeychain } = form;
  const isPassword = isPasswordSlot(slot);
  const blank = isPassword ? BLANK.value : BLANK.file;
  const given = draft.sources[slot];
  const isMissing = given?.from === 'memory' && saved?.missingSecrets.includes(slot);
  const source = isMissing ? BLANK.value : (given ?? blank);
  const set = (next: Source) => change({ sources: { ...draft.sources, [slot]: next } });
  const setFile = (file: File) => set({ from: 'file', path: window.desktop.pathOf(file) });
  const drop = useFileDrop(setFile);

  function note(): ReactNode {
    if (errors[slot]) return <FieldError>{errors[slot]}</FieldError>;
    if (isMissing)
      return warning('Enter it again: with no keychain here, it was forgotten when Headwater quit.');
    if (!isEditable(source)) return undefined;
    const holdsKey = source.from === 'value' && source.value.includes('PRIVATE KEY');
    const isUntouched = source === blank && !REQUIRED_SLOTS.includes(slot);
    return (isPassword && !isUntouched) || holdsKey || source.from === 'env'
      ? whereKept(source, hasKeychain)
      : hint;
  }

  function editor(source: Editable, control: ComponentProps<'input'> & ComponentProps<'textarea'>) {
    if (source.from === 'env') {
      return (
        <Input
          {...control}
          className="mono"
          placeholder="VARIABLE_NAME"
          value={source.variable}
          onChange={({ target }) => set({ from: 'env', variable: target.value.trim().replace(/^\$/, '') })}
        />
      );
    }
    if (source.from === 'file') {
      return (
        <>
          <Input
            {...control}
            className="mono"
            title={source.path}
            ref={(input) => showEnd(input)}
            onBlur={({ target }) => requestAnimationFrame(() => showEnd(target))}
            value={source.path}
            onChange={({ target: { value } }) =>
              set(isPem(value) ? { from: 'value', value } : { from: 'file', path: value })
            }
          />
          <FileButton icon={FolderOpen} aria-label={`Browse: ${label}`} title="Browse" onFile={setFile} />
        </>
      );
    }
    const typed = {
      ...control,
      value: source.value,
      onChange: ({ target }: { target: { value: string } }) => set({ from: 'value', value: target.value }),
    };
    if (isPassword) return <Input {...typed} type="password" autoComplete="off" autoFocus={isMissing} />;
    return <TextArea {...typed} className="mono" rows={4} wrap="off" placeholder="-----BEGIN …" />;
  }

  return (
    <Field label={label} hint={note()}>
      {(control) => (
        <div className="source" {...drop}>
          {isEditable(source) ? (
            <>
              {editor(source, { ...control, 'aria-invalid': errors[slot] !== undefined })}
              <Select
                label={`Source: ${label}`}
                options={isPassword ? PASSWORD_KINDS : PEM_KINDS}
                value={source.from}
                onChange={(kind) => set(BLANK[kind])}
              />
            </>
          ) : (
            <>
              <Kept {...control} source={source} />
              <Button aria-label={`Replace: ${label}`} onClick={() => set(blank)}>
                Replace
              </Button>
            </>
          )}
        </div>
      )}
    </Field>
  );
}
