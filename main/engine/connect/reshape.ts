// The few things that connectors and transforms do to a record's fields. Paths are spelled as in an id.
import { childPath } from '../../../shared/metadata/field-paths.ts';
import { isInside, moved, overlap } from '../sensitivity/paths.ts';

export type Pair = [from: string, to: string];

export type Reshape = {
  /** A predicate decides for each record. */
  conditional?: boolean;
} & (
  | /** All at once, so that two fields may swap names. A field takes the first pair that holds it. */
    { kind: 'move'; pairs: Pair[] }
  | { kind: 'copy'; pairs: Pair[] }
  | { kind: 'drop' | 'mask'; paths: string[] }
  /** The rest of `within` is dropped, or else goes on to a place that is not known. */
  | { kind: 'keep'; within: string; paths: string[]; rest: 'dropped' | 'unknown' }
  | { kind: 'flatten'; within: string; delimiter: string }
  | { kind: 'unknown'; name: string }
);

export interface Landing {
  /** Null if it may be anywhere. */
  path: string | null;
  masked: boolean;
  conditional: boolean;
}

const MAX_LANDINGS = 16;
const MAX_FLATTENED_STEPS = 4;

/** Null if the step leaves the field alone. */
function alter(step: Reshape, landing: Landing, path: string): Landing[] | null {
  const at = (to: string | null) => ({ ...landing, path: to });
  const holding = (pairs: Pair[]) =>
    pairs.filter(([from]) => isInside(path, from)).map(([from, to]) => at(moved(path, from, to)));
  switch (step.kind) {
    case 'move': {
      const [first] = holding(step.pairs);
      return first ? [first] : null;
    }
    case 'copy':
      return holding(step.pairs).length > 0 ? [landing, ...holding(step.pairs)] : null;
    case 'drop':
      return step.paths.some((each) => isInside(path, each)) ? [] : null;
    case 'mask':
      return step.paths.some((each) => isInside(path, each))
        ? [{ path, masked: true, conditional: landing.conditional && Boolean(step.conditional) }]
        : null;
    case 'keep':
      if (!isInside(path, step.within) || step.paths.some((each) => overlap(path, each))) return null;
      return step.rest === 'dropped' ? [] : [at(null)];
    case 'flatten': {
      const steps = isInside(path, step.within) ? moved(path, step.within, '').split('.') : [];
      return steps.length > 1 ? [at(`${step.within}.${steps.join(childPath('', step.delimiter))}`)] : null;
    }
    case 'unknown':
      return [at(null)];
  }
}

/** Where a field ends up. Nowhere, if it is dropped. */
export function land(steps: Reshape[], path: string): Landing[] {
  let landings: Landing[] = [{ path, masked: false, conditional: false }];
  for (const step of steps)
    landings = landings.slice(0, MAX_LANDINGS).flatMap((landing) => {
      const altered = landing.path === null ? null : alter(step, landing, landing.path);
      if (!altered || !step.conditional) return altered ?? [landing];
      const both = altered.some((each) => each.path === landing.path) ? altered : [landing, ...altered];
      // A mask that holds for every record is not put in doubt by a later predicate.
      return both.map((each) => ({ ...each, conditional: each.conditional || !landing.masked }));
    });
  return landings;
}

/** `a_b` may have been `a.b` before it was flattened, or been so all along. */
function unflattened(name: string, delimiter: string): string[] {
  const [first = '', ...rest] = delimiter ? name.split(delimiter) : [name];
  if (rest.length >= MAX_FLATTENED_STEPS)
    return [
      name,
      ...rest.map(
        (_, at) => `${[first, ...rest.slice(0, at)].join(delimiter)}.${rest.slice(at).join(delimiter)}`,
      ),
    ];
  return rest.reduce(
    (names, next) => names.flatMap((each) => [each + delimiter + next, `${each}.${next}`]),
    [first],
  );
}

function before(step: Reshape, path: string): string[] {
  if (step.kind === 'unknown') return [];
  if (step.kind === 'flatten' && isInside(path, step.within) && path !== step.within)
    return unflattened(moved(path, step.within, ''), childPath('', step.delimiter)).map(
      (name) => `${step.within}.${name}`,
    );
  if (step.kind !== 'move' && step.kind !== 'copy') return [path];
  const sources = step.pairs
    .filter(([, to]) => isInside(path, to))
    .map(([from, to]) => moved(path, to, from));
  const wasThere =
    sources.length === 0 && (step.kind === 'copy' || !step.pairs.some(([from]) => isInside(path, from)));
  return wasThere || step.conditional ? [path, ...sources] : sources;
}

/** What a field may have been called before these steps. */
export const origins = (steps: Reshape[], path: string): string[] =>
  steps.reduceRight(
    (paths, step) => [...new Set(paths.flatMap((each) => before(step, each)))].slice(0, MAX_LANDINGS),
    [path],
  );

/** Every field that a step names, as the source calls it. */
export function namedPaths(steps: Reshape[]): string[] {
  const named = steps.flatMap((step, at) => {
    const paths = 'pairs' in step ? step.pairs.map(([from]) => from) : 'paths' in step ? step.paths : [];
    return paths.flatMap((path) => origins(steps.slice(0, at), path));
  });
  return [...new Set(named)].filter(Boolean).sort();
}
