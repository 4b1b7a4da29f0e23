// Field paths as ids spell them. The empty path is the whole dataset, and `[]` does not tell two paths apart.
import { EACH } from '../../../shared/metadata/field-paths.ts';

export const bare = (path: string): string => path.replaceAll(EACH, '');

export const isInside = (path: string, outer: string): boolean =>
  outer === '' || `${bare(path)}.`.startsWith(`${bare(outer)}.`);

export const overlap = (a: string, b: string): boolean => isInside(a, b) || isInside(b, a);

/** Where a path inside `from` is once that has become `to`. */
export function moved(path: string, from: string, to: string): string {
  if (from === '') return [to, path].filter(Boolean).join('.');
  const [steps, outer] = [path.split('.'), from.split('.')];
  const lists = steps[outer.length - 1]?.slice(outer.at(-1)?.length) ?? '';
  return [to && to + lists, ...steps.slice(outer.length)].filter(Boolean).join('.');
}

export function splitId(id: string): { dataset: string; path: string } {
  const at = id.indexOf('#');
  return at < 0 ? { dataset: id, path: '' } : { dataset: id.slice(0, at), path: id.slice(at + 1) };
}

export const joinId = ({ dataset, path }: { dataset: string; path: string }): string =>
  path ? `${dataset}#${path}` : dataset;
