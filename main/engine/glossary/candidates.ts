import type { RuleKind } from '../../../shared/contract/glossary.ts';
import { EACH, fieldName } from '../../../shared/field-paths.ts';
import type { Store } from '../store/store.ts';

/** Something that a rule may match. */
export interface Candidate {
  id: string;
  kind: RuleKind;
  /** The ways to spell its name, of which a pattern must match one. */
  names: string[];
  /** The same for the topic, table or index that it is in. */
  within: string[];
}

/** Such as `email`, `customer.email` and `value.customer.email`. */
function fieldSpellings(path: string): string[] {
  const steps = path.split('.').map(fieldName);
  return [...steps.map((_step, at) => steps.slice(at).join('.')), ...(path.includes(EACH) ? [path] : [])];
}

/** What the connections of a workspace have discovered. With `dueOnly`, just what has changed since rules saw it. */
export function loadCandidates(
  store: Store,
  workspace: number | null,
  kinds: Set<RuleKind>,
  dueOnly = false,
): Candidate[] {
  const select = <Row>(columns: string, join = '') =>
    store.all<Row>(
      `SELECT DISTINCT e.subject, e.name, ${columns}
       FROM ${dueOnly ? 'rules_due CROSS JOIN cache_entities e USING (subject)' : 'cache_entities e'}
       CROSS JOIN connections c ON c.id = e.connection ${join} WHERE c.workspace = @workspace`,
      { workspace },
    );
  type Row = { subject: string; name: string };
  const wholes = kinds.has('topic') || kinds.has('group') ? select<Row & { kind: RuleKind }>('e.kind') : [];
  const fields = kinds.has('field')
    ? select<Row & { path: string }>('f.path', 'CROSS JOIN cache_fields f ON f.topic = e.id')
    : [];
  const spellings = new Map(
    [...new Set(fields.map(({ path }) => path))].map((path) => [path, fieldSpellings(path)]),
  );
  return [
    ...wholes.map(({ subject, kind, name }) => ({ id: subject, kind, names: [name], within: [] })),
    ...fields.map(({ subject, name, path }): Candidate => ({
      id: `${subject}#${path}`,
      kind: 'field',
      names: spellings.get(path) ?? [],
      within: [name],
    })),
  ].filter(({ kind }) => kinds.has(kind));
}
