import { encodeName } from '../ids.ts';

/** Follows a list or a map in a path, and stands for each of its elements or values. */
export const EACH = '[]';

/** The path of a named field. With an empty parent it has no leading dot. */
export const childPath = (parent: string, name: string): string =>
  `${parent}${parent && '.'}${encodeName(name).replaceAll('.', '%2E')}`;

/** Puts `value` or `key` before a path that starts at the payload's root. */
export const onSide = (side: string, path: string): string =>
  path === '' || path.startsWith(EACH) ? side + path : `${side}.${path}`;

/** The last step of a path, as it is spelled in the payload. */
export function fieldName(path: string): string {
  const step = path.slice(path.lastIndexOf('.') + 1).replaceAll(EACH, '');
  try {
    return decodeURIComponent(step);
  } catch {
    return step;
  }
}

/** A path as SQL and jq spell it, such as `value.items[0]."odd name"`, as that of its field: `value.items[].odd%20name`. */
export const fromSqlPath = (path: string): string =>
  path.replace(/\."((?:[^"]|"")+)"(?=$|[.[])|\[(?:-?\d+|\*)\]/g, (_found, quoted: string | undefined) =>
    quoted === undefined ? EACH : `.${childPath('', quoted.replaceAll('""', '"'))}`,
  );
