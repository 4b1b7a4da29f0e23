import { catalogMethods } from '../../shared/contract/catalog.ts';
import { Sort, sortKeyOf } from '../ui/table-layout.ts';
import { recall } from '../ui/use-remembered.ts';

export type ListName = 'topics' | 'groups' | 'acls' | 'quotas';

/** The order last given, unless the engine no longer has it. A refused list has no header to choose another in. */
export function firstSortOf(list: ListName): Sort {
  const keys = catalogMethods[`${list}.list`].input.shape.sort;
  const last = recall(sortKeyOf(list), Sort);
  return last && keys.safeParse(last.by).success ? last : { by: keys.parse(undefined), descending: false };
}
