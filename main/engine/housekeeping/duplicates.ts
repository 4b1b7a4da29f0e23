import type { Duplicate } from '../../../shared/contract/housekeeping.ts';
import { parseId } from '../../../shared/ids.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { isCurrent, loadLandscape } from '../lineage/landscape.ts';

const SAME_FIELDS = { share: 0.8, atLeast: 3 };

const nameOf = (id: string) => (parseId(id)?.kind === 'topic' ? (parseId(id)?.name ?? id) : id);

/** A name without what tells a copy from its original. */
const stemOf = (id: string) =>
  nameOf(id)
    .toLowerCase()
    .replace(/([._-](v?\d+|new|old|copy|legacy|tmp|temp|test|bak))+$/, '')
    .replace(/[._-]/g, '');

function likeness(a: string, b: string, fieldsOf: (id: string) => Set<string>): string | null {
  if (a === b) return `both write to ${nameOf(a)}`;
  const [ours, theirs] = [fieldsOf(a), fieldsOf(b)];
  const shared = [...ours].filter((path) => theirs.has(path)).length;
  const all = ours.size + theirs.size - shared;
  if (shared >= SAME_FIELDS.atLeast && shared / all >= SAME_FIELDS.share)
    return `${nameOf(a)} and ${nameOf(b)} share ${shared} of their ${all} fields`;
  return stemOf(a) === stemOf(b) ? `${nameOf(a)} and ${nameOf(b)} are named alike` : null;
}

/** Pairs of applications that read the very same datasets, and write the same or like ones. */
export function duplicatePipelines(context: Context, connection: Connection): Duplicate[] {
  const { uses, apps } = loadLandscape(context, [connection]);
  const edges = Map.groupBy(uses.filter(isCurrent), ({ from, to, relation }) =>
    relation === 'writes' ? from : to,
  );
  const pipelines = [...apps.values()].flatMap(({ id, name, owner }) => {
    const own = edges.get(id) ?? [];
    const inputs = own.flatMap(({ from, relation }) => (relation === 'reads' ? from : [])).sort();
    // Sharing a dead-letter topic makes no two pipelines alike.
    const outputs = own.flatMap(({ to, relation }) =>
      relation === 'writes' && !/dl[qt]$|dead.?letter/i.test(to) ? to : [],
    );
    const isHere = [...inputs, ...outputs].some((each) => parseId(each)?.clusterId === connection.clusterId);
    return inputs.length > 0 && outputs.length > 0 && isHere ? { id, name, owner, inputs, outputs } : [];
  });
  const fields = new Map<string, Set<string>>();
  function fieldsOf(id: string): Set<string> {
    const known = fields.get(id);
    if (known) return known;
    const rows = context.store.all<{ path: string }>(
      "SELECT path FROM cache_fields f JOIN cache_entities e ON e.id = f.topic WHERE connection = @key AND subject = @id AND path GLOB 'value?*'",
      { key: connection.key, id },
    );
    const paths = new Set(rows.map(({ path }) => path));
    fields.set(id, paths);
    return paths;
  }
  return [...Map.groupBy(pipelines, ({ inputs }) => inputs.join(' ')).values()].flatMap((same) =>
    same.flatMap((a, at) =>
      same.slice(at + 1).flatMap((b) => {
        const why = a.outputs
          .flatMap((ours) => b.outputs.map((theirs) => likeness(ours, theirs, fieldsOf)))
          .find(Boolean);
        if (!why) return [];
        const shown = [a, b].map(({ id, name, owner, outputs }) => ({
          id,
          name,
          owner,
          outputs: outputs.map(nameOf),
        }));
        return {
          cluster: connection.name,
          inputs: a.inputs.map(nameOf),
          pipelines: shown,
          why: `They have the same inputs, and ${why}.`,
        };
      }),
    ),
  );
}
