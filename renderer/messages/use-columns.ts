import { z } from 'zod';
import { useRemembered } from '../ui/use-remembered.ts';
import { Field, pathOf } from './fields.ts';

export interface Columns {
  fields: Field[];
  has: (field: Field) => boolean;
  toggle: (field: Field) => void;
  clear: () => void;
}

const Fields = z.array(Field);
const NONE: Field[] = [];

/** The fields that a topic's table shows. Their paths are kept on this laptop, and never their values. */
export function useColumns(cluster: string, topic: string): Columns {
  const [fields = NONE, save] = useRemembered(`columns ${JSON.stringify([cluster, topic])}`, Fields);
  const has = (field: Field) => fields.some((each) => pathOf(each) === pathOf(field));
  return {
    fields,
    has,
    toggle: (field) =>
      save(has(field) ? fields.filter((each) => pathOf(each) !== pathOf(field)) : [...fields, field]),
    clear: () => save(undefined),
  };
}
