import type { SqlParams, Store } from '../store/store.ts';

const columnOf = (field: string) => field.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);

/** A table whose rows are written only if they differ. Each field is a column's name in camel case. */
export function cacheTable<Field extends string>(table: string, key: Field[], others: Field[]) {
  type Row = Record<Field, SqlParams[string]>;
  const fields = [...key, ...others];
  const equal = (sign: string) => (field: Field) => `${columnOf(field)} ${sign} @${field}`;
  const select = `SELECT 1 FROM ${table} WHERE ${[...key.map(equal('=')), ...others.map(equal('IS'))].join(' AND ')}`;
  const upsert = `INSERT INTO ${table} (${fields.map(columnOf).join()}) VALUES (${fields.map((field) => `@${field}`).join()})
    ON CONFLICT DO UPDATE SET ${others.map((field) => `${columnOf(field)} = excluded.${columnOf(field)}`).join()}`;
  return {
    has: (store: Store, row: Row): boolean => store.get(select, row) !== undefined,
    put: (store: Store, row: Row): void => void store.run(upsert, row),
  };
}
