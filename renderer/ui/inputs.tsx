import { ChevronDown, Search, X } from 'lucide-react';
import { ToggleGroup } from 'radix-ui';
import { useId, type ComponentProps, type ReactNode } from 'react';
import { IconButton } from './Button.tsx';
import './inputs.css';

export const Input = (props: ComponentProps<'input'>) => (
  <input spellCheck={false} {...props} className={`input ${props.className ?? ''}`} />
);

export const TextArea = (props: ComponentProps<'textarea'>) => (
  <textarea spellCheck={false} {...props} className={`input ${props.className ?? ''}`} />
);

interface Choice<Value> {
  value: Value;
  onChange: (value: Value) => void;
  options: readonly { value: Value; label: string }[];
  label: string;
}

export function Select<Value extends string>({ value, onChange, options, label }: Choice<Value>) {
  return (
    <span className="select">
      <select
        className="input"
        aria-label={label}
        value={value}
        onChange={(event) => onChange(event.target.value as Value)}
      >
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
      <ChevronDown />
    </span>
  );
}

export function Segmented<Value extends string>({ value, onChange, options, label }: Choice<Value>) {
  return (
    <ToggleGroup.Root
      type="single"
      className="segmented"
      aria-label={label}
      value={value}
      onValueChange={(next) => next && onChange(next as Value)}
    >
      {options.map((option) => (
        <ToggleGroup.Item key={option.value} value={option.value}>
          {option.label}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}

export function Switch(props: {
  checked: boolean;
  onChange: (checked: boolean) => void;
  children: ReactNode;
}) {
  return (
    <label className="switch">
      <input
        type="checkbox"
        role="switch"
        checked={props.checked}
        onChange={(event) => props.onChange(event.target.checked)}
      />
      {props.children}
    </label>
  );
}

interface FieldProps {
  label: string;
  hint?: ReactNode;
  /** Given the attributes that tie the control to the label and the hint. */
  children: (control: { id: string; 'aria-describedby': string | undefined }) => ReactNode;
}

export function Field({ label, hint, children }: FieldProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && <p id={`${id}-hint`}>{hint}</p>}
    </div>
  );
}

interface FilterProps {
  value: string;
  onChange: (value: string) => void;
  label: string;
  placeholder?: string;
}

const firstTable = () => document.querySelector<HTMLElement>('main [role=grid]');

/** The page's filter: `/` focuses it, Esc clears it and the down arrow moves on to the table. */
export function Filter({ value, onChange, label, placeholder = label }: FilterProps) {
  return (
    <span className="filter">
      <Search />
      <Input
        data-page-filter
        aria-label={label}
        placeholder={placeholder}
        maxLength={1000}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={(event) => {
          if (event.key === 'Escape' && value) onChange('');
          else if (event.key === 'Escape') (firstTable() ?? event.currentTarget.closest('main'))?.focus();
          else if (event.key === 'ArrowDown') firstTable()?.focus();
          else return;
          event.preventDefault();
        }}
      />
      {value ? (
        <IconButton small icon={X} label="Clear the filter" onClick={() => onChange('')} />
      ) : (
        <kbd>/</kbd>
      )}
    </span>
  );
}
