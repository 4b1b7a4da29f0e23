import type { ComponentProps, ReactNode } from 'react';
import { Field, Input } from './inputs.tsx';

interface TextEntryProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  label: string;
  hint?: ReactNode;
  value: string;
  onChange: (value: string) => void;
}

export const TextEntry = ({ label, hint, onChange, ...input }: TextEntryProps) => (
  <Field label={label} hint={hint}>
    {(control) => <Input {...control} {...input} onChange={({ target }) => onChange(target.value)} />}
  </Field>
);
