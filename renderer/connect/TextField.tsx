import type { ComponentProps, ReactNode } from 'react';
import { Field, Input } from '../ui/inputs.tsx';
import type { Draft, FormProps } from './draft.ts';

type FreeText = { [Name in keyof Draft]: string extends Draft[Name] ? Name : never }[keyof Draft];

export const FieldError = ({ children }: { children: string }) => (
  <span className="toned" data-tone="danger" role="alert">
    {children}
  </span>
);

interface TextFieldProps extends Omit<ComponentProps<'input'>, 'form'> {
  form: FormProps;
  field: FreeText;
  label: string;
  hint?: ReactNode;
}

/** One text of the draft. Its error takes the place of its hint. */
export function TextField({ form: { draft, errors, change }, field, label, hint, ...input }: TextFieldProps) {
  const error = errors[field];
  return (
    <Field label={label} hint={error ? <FieldError>{error}</FieldError> : hint}>
      {(control) => (
        <Input
          {...control}
          {...input}
          aria-invalid={error !== undefined}
          value={draft[field]}
          onChange={(event) => change({ [field]: event.target.value })}
        />
      )}
    </Field>
  );
}
