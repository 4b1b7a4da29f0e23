import { useState } from 'react';
import { z } from 'zod';
import { Field, pathOf } from './fields.ts';

export interface Columns {
  fields: Field[];
  has: (field: Field) => boolean;
  toggle: (field: Field) => void;
  clear: () => void;
}

function load(key: string): Field[] {
  try {
    return z.array(Field).parse(JSON.parse(localStorage.getItem(key) ?? '[]'));
  } catch {
    return [];
  }
}

/** The fields that a topic's table shows. Their paths are kept on this laptop, and never their values. */
export function useColumns(cluster: string, topic: string): Columns {
  const key = `columns ${JSON.stringify([cluster, topic])}`;
  const [fields, setFields] = useState(() => load(key));
  function save(next: Field[]): void {
    setFields(next);
    if (next.length > 0) localStorage.setItem(key, JSON.stringify(next));
    else localStorage.removeItem(key);
  }
  const has = (field: Field) => fields.some((each) => pathOf(each) === pathOf(field));
  return {
    fields,
    has,
    toggle: (field) =>
      save(has(field) ? fields.filter((each) => pathOf(each) !== pathOf(field)) : [...fields, field]),
    clear: () => save([]),
  };
}
