// Which entities a policy is about.
import { RE2JS } from 're2js';
import type { Scope } from '../../../shared/contract/policies.ts';
import { tagOf } from '../../../shared/metadata/fields.ts';
import { parseId } from '../../../shared/ids.ts';
import { specOf } from '../../../shared/policies/actions.ts';
import type { Definition } from '../../../shared/policies/definition.ts';
import { tagKey } from '../../../shared/metadata/sensitive.ts';
import { nameInStore, storePlaceOf } from '../../../shared/store-ids.ts';
import type { Subject } from '../audit/subject.ts';
import type { Store } from '../store/store.ts';
import type { Target } from './action.ts';

/** The ids that have each tag, by the tag's key. */
export type Tagged = Map<string, string[]>;

/** What is in a store beside another connection is for that one's approval and mode. */
export function loadTagged(store: Store, { key, workspace }: Subject): Tagged {
  const elsewhere = new Set(
    store
      .all<{ name: string }>('SELECT name FROM stores WHERE connection != @key', { key })
      .map(({ name }) => name),
  );
  const isHere = (id: string) => elsewhere.size === 0 || !elsewhere.has(storePlaceOf(id)?.store ?? '');
  const rows = store.all<{ subject: string; field: string }>(
    `SELECT subject, field FROM fields INDEXED BY fields_set
     WHERE workspace = @workspace AND value = 'true' AND field >= 'tag:' AND field < 'tag;'`,
    { workspace },
  );
  return new Map(
    [...Map.groupBy(rows, ({ field }) => tagKey(tagOf(field) ?? ''))].map(([tag, group]) => [
      tag,
      [...new Set(group.map(({ subject }) => subject))].filter(isHere),
    ]),
  );
}

export const wholeOf = (id: string): string => id.split('#', 1)[0] ?? id;

export const entityName = (id: string): string => nameInStore(id) ?? parseId(id)?.name ?? id;

export function toTarget(id: string, clusterId: string): Target | null {
  const entity = parseId(id);
  if (!entity) return null;
  const { kind, name } = entity;
  if (/^postgres:\/\/[^/#]+\/./.test(id))
    return { id, name: entityName(id), kind: kind === 'field' ? 'column' : 'table' };
  // Anyone may tag a "topic" named *, which in an ACL would mean all of them.
  return kind === 'topic' && entity.clusterId === clusterId && /^[\w.-]{1,249}$/.test(name)
    ? { id, name, kind }
    : null;
}

/** A pattern that covers a table covers its columns. */
function matcher(patterns: string[]): (target: Target) => boolean {
  if (patterns.length === 0) return () => false;
  const source = patterns.map((pattern) =>
    pattern.replace(/\*+|\?|[^*?]+/g, (part) =>
      part === '?' ? '.' : part.startsWith('*') ? '.*' : RE2JS.quote(part),
    ),
  );
  const [topics, tables] = [false, true].map((ofTables) => {
    const some = source.filter((_, at) => patterns[at]?.includes('/') === ofTables);
    return some.length > 0 ? RE2JS.compile(some.join('|')) : null;
  });
  return ({ id, kind, name }) =>
    kind === 'topic'
      ? Boolean(topics?.matches(name))
      : [name, entityName(wholeOf(id))].some((text) => tables?.matches(text));
}

/** All that the text applies to, whatever is approved. */
export function candidatesOf(
  { when, do: action, with: settings }: Definition,
  tagged: Tagged,
  clusterId: string,
): Target[] {
  const spec = specOf(action);
  const kinds = spec.kinds(settings);
  const ids = tagged.get(tagKey(when.tag)) ?? [];
  const isNamed = when.names.length > 0 ? matcher(when.names) : () => true;
  return (spec.byFields ? [...new Set(ids.map(wholeOf))] : ids)
    .toSorted()
    .flatMap((id) => toTarget(id, clusterId) ?? [])
    .filter((target) => kinds.includes(target.kind) && isNamed(target));
}

export function splitByScope(candidates: Target[], scope: Scope): { targets: Target[]; outside: Target[] } {
  const [pinned, fits] = [new Set(scope.entities), matcher(scope.patterns)];
  const { targets = [], outside = [] } = Object.groupBy(candidates, (target) =>
    pinned.has(target.id) || pinned.has(wholeOf(target.id)) || fits(target) ? 'targets' : 'outside',
  );
  return { targets, outside };
}
