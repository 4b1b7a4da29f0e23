import { useState } from 'react';

/** A form's values, and the `value` and `onChange` of each of its controls. */
export function useForm<Values extends object>(initial: Values) {
  const [values, setValues] = useState(initial);
  const bind = <Key extends keyof Values>(key: Key) => ({
    value: values[key],
    onChange: (value: Values[Key]) => setValues((earlier) => ({ ...earlier, [key]: value })),
  });
  return [values, bind] as const;
}
