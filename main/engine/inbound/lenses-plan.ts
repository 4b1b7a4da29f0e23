import type { AppReceipt, LensesApp } from '../../../shared/contract/inbound-bodies.ts';
import { isObject } from '../../../shared/json-object.ts';
import { ProblemError } from '../../../shared/problem.ts';
import { toRegistration } from '../apps/lenses.ts';
import { planRegistration, type Plan } from '../apps/plan.ts';
import type { Connection } from '../clusters/connections.ts';
import { refuseAt } from '../intake/draft.ts';
import type { Store } from '../store/store.ts';

/**
 * Numbers become text, as in a file. A null or a blank is left out: serializers send them for what was
 * never set, and each restart would clear what people have written since.
 */
function given(value: unknown): unknown {
  if (typeof value === 'number') return String(value);
  if (Array.isArray(value)) return value.map(given);
  if (!isObject(value)) return value;
  const said = Object.entries(value).filter(
    ([, each]) => each != null && (typeof each !== 'string' || each.trim()),
  );
  return Object.fromEntries(said.map(([key, each]) => [key, given(each)]));
}

/** Each value of a body by its path, in a body of its own. */
function* partsOf({ name, metadata, ...rest }: LensesApp): Generator<[string, object]> {
  yield ['name', { name }];
  for (const [prefix, holder] of [['metadata.', metadata] as const, ['', rest] as const])
    for (const [key, value] of Object.entries(holder)) {
      if (!Array.isArray(value)) yield [prefix + key, { name, [key]: value }];
      else
        for (const [index, item] of value.entries()) {
          const path = `${prefix}${key}.${index}`;
          if (isObject(item) && 'url' in item) yield [`${path}.url`, { name, [key]: [{ url: item.url }] }];
          const leaf = !isObject(item)
            ? ''
            : 'healthCheckInterval' in item
              ? '.healthCheckInterval'
              : '.name';
          yield [path + leaf, { name, [key]: [item] }];
        }
    }
}

/** What `app register` would decide for this body. A refusal names the value at fault. */
export function planLensesApp(
  store: Store,
  via: Connection,
  app: LensesApp,
  lists: 'add' | 'update',
): Plan & Pick<AppReceipt, 'warnings'> {
  const warnings: AppReceipt['warnings'] = [];
  const warn = (message: string, remedy: string) => void warnings.push({ message, remedy });
  const plan = (body: object, connection: Connection) =>
    planRegistration(store, connection, toRegistration(given(body), warn), lists, warn);
  try {
    return { ...plan(app, via), warnings };
  } catch (whole) {
    for (const [path, part] of partsOf(app))
      try {
        // With no workspace there is nothing to read for each part.
        plan(part, { ...via, workspace: null });
      } catch (error) {
        if (error instanceof ProblemError)
          refuseAt(path, 'bad-input', error.problem.message, error.problem.remedy);
      }
    throw whole;
  }
}
