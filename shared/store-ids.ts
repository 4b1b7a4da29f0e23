import { STORE_KINDS, type StoreKind } from './contract/stores.ts';
import { childPath } from './metadata/field-paths.ts';
import { encodeName, namedId, parseId } from './ids.ts';

const quotedIf = (odd: RegExp, part: string) => (odd.test(part) ? `"${part.replaceAll('"', '""')}"` : part);

/** Dots join the parts of a table's name, so a part with a dot or a quote is quoted as in SQL. */
export const joinNames = (...parts: string[]): string =>
  parts.map((part) => quotedIf(/[."]/, part)).join('.');

export const splitNames = (text: string): string[] =>
  [...text.matchAll(/"((?:[^"]|"")*)"(?=\.|$)|[^.]+/g)].map(
    ([bare, quoted]) => quoted?.replaceAll('""', '"') ?? bare,
  );

export const tableId = (store: string, database: string, schema: string, table: string): string =>
  `${namedId('postgres', store)}/${encodeName(joinNames(database, schema, table))}`;

export const indexId = (store: string, index: string): string =>
  `${namedId('elasticsearch', store)}/${encodeName(index)}`;

export const columnId = (table: string, column: string): string => `${table}#${childPath('', column)}`;

export interface StorePlace {
  kind: StoreKind;
  store: string;
  /** The id of the table or index. Null for the store itself. */
  dataset: string | null;
  /** Its name within the store, without the database. */
  label: string | null;
  /** A column's or a field's, as after the `#`. */
  path: string | null;
}

/** Null for the id of anything that is not in a store. */
export function storePlaceOf(id: string): StorePlace | null {
  const [, scheme, store = '', rest, path = null] =
    /^(\w+):\/\/([^/#]+)(?:\/([^#]+))?(?:#(.+))?$/s.exec(id) ?? [];
  const kind = STORE_KINDS.find((each) => each === scheme);
  if (!kind) return null;
  const decoded = (text: string) => parseId(`${kind}://${text}`)?.name ?? text;
  if (!rest) return { kind, store: decoded(store), dataset: null, label: null, path };
  const parts = splitNames(decoded(rest));
  const label = kind === 'postgres' && parts.length === 3 ? joinNames(...parts.slice(1)) : decoded(rest);
  return { kind, store: decoded(store), dataset: `${kind}://${store}/${rest}`, label, path };
}

/** A field's path as people spell it: `address.zip code`. */
export const readablePath = (path: string): string =>
  joinNames(...path.split('.').map((step) => parseId(`field://${step}`)?.name ?? step));

/** Such as `shop/public.customers#email`, which `table:` takes. Null for what is not in a store. */
export function nameInStore(id: string): string | null {
  const place = storePlaceOf(id);
  if (!place) return null;
  const { store, label, path } = place;
  // Unquoted, a # would start the column.
  const table = label?.includes('#')
    ? splitNames(label)
        .map((part) => quotedIf(/[."#]/, part))
        .join('.')
    : label;
  return store + (table === null ? '' : `/${table}`) + (path === null ? '' : `#${readablePath(path)}`);
}

/** What people call it, since its id's kind is only the scheme. Null for what is not in a store. */
export function nounInStore(id: string): 'store' | 'table' | 'index' | 'column' | 'field' | null {
  const place = storePlaceOf(id);
  if (!place) return null;
  if (place.dataset === null) return 'store';
  if (place.kind === 'postgres') return place.path === null ? 'table' : 'column';
  return place.path === null ? 'index' : 'field';
}

/** A name to show. That of a field holds its path as its id does, percent-encoded. */
export function readableName({ id, name }: { id: string; name: string }): string {
  const at = id.indexOf('#');
  const path = id.slice(at + 1);
  return at >= 0 && name.endsWith(`#${path}`) ? name.slice(0, -path.length) + readablePath(path) : name;
}
