import { Select } from './inputs.tsx';

/** A select with its label above it, like a TextEntry. */
export function SelectEntry<Value extends string>(props: Parameters<typeof Select<Value>>[0]) {
  return (
    <div className="field">
      <label aria-hidden>{props.label}</label>
      <Select {...props} />
    </div>
  );
}
