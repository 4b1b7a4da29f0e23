import type { Drift } from '../../../shared/contract/schemas.ts';
import { childPath, EACH } from '../../../shared/metadata/field-paths.ts';
import { metAt, type Tally } from './tally.ts';

export interface SampledField {
  path: string;
  type: string;
  /** Its kinds of value but null, with those of its elements as `[]string`. */
  kinds: string[];
  nullRate: number;
  /** The path of the object that holds it. */
  parent: string;
  /** The share of those objects that have it, null or not. */
  presence: number;
}

export interface Inferred {
  fields: SampledField[];
  /** How many objects with named fields were met at each path. */
  objects: Record<string, number>;
  drift: Drift[];
  /** There were more fields than are kept. */
  cut: boolean;
}

const MAX_FIELDS = 2000;
/** A field came or went if it is missing from this many records in a row at one end, and steady in the rest. */
const QUIET_RUN = 10;
const STEADY_RUN = 3;
const STEADY_SHARE = 0.9;

const least = (numbers: number[]) => numbers.reduce((a, b) => Math.min(a, b), Infinity);
const greatest = (numbers: number[]) => numbers.reduce((a, b) => Math.max(a, b), -Infinity);

/** In the order first met. In CSV and XML, a column with any text in it is text. */
function kindsOf({ kinds }: Tally, untyped: boolean): string[] {
  const found = [...kinds].filter(([kind]) => kind !== 'null').sort(([, a], [, b]) => least(a) - least(b));
  const names = found.map(([kind]) => kind);
  return untyped && names.includes('string') ? names.filter((kind) => !/number|boolean/.test(kind)) : names;
}

function typesOf(tally: Tally, untyped: boolean): string[] {
  const each = tally.each && typesOf(tally.each, untyped).join(' | ');
  return kindsOf(tally, untyped).map((kind) => {
    if (each && kind === 'array') return `array<${each}>`;
    return tally.each && kind === 'object' && tally.members.size === 0 ? `map<${each || 'null'}>` : kind;
  });
}

const allKinds = (tally: Tally, untyped: boolean): string[] => [
  ...kindsOf(tally, untyped),
  ...(tally.each ? allKinds(tally.each, untyped).map((kind) => EACH + kind) : []),
];

function driftWithin(path: string, types: string[], met: number[], parents: number[]): Drift | null {
  const [type = 'null', ...later] = types;
  const against = 'within';
  if (later.length > 0) return { path, change: 'type', before: type, after: later.join(' | '), against };
  const isSteadyBut = (quiet: number) =>
    quiet >= QUIET_RUN && met.length >= STEADY_RUN && met.length >= (parents.length - quiet) * STEADY_SHARE;
  const [first, last] = [least(met), greatest(met)];
  if (isSteadyBut(parents.filter((record) => record < first).length))
    return { path, change: 'appeared', before: null, after: type, against };
  if (isSteadyBut(parents.filter((record) => record > last).length))
    return { path, change: 'vanished', before: type, after: null, against };
  return null;
}

/** The fields below `side`, from a tally whose records are numbered oldest first. */
export function infer(side: string, root: Tally, untyped = false): Inferred {
  const result: Inferred = { fields: [], objects: {}, drift: [], cut: false };
  function visit(parent: string, tally: Tally): void {
    const parents = tally.kinds.get('object') ?? [];
    if (parents.length > 0 && (tally.members.size > 0 || !tally.each))
      result.objects[parent] = parents.length;
    for (const [name, member] of tally.members) {
      result.cut ||= result.fields.length >= MAX_FIELDS;
      if (result.cut) return;
      const [path, met, types] = [childPath(parent, name), metAt(member), typesOf(member, untyped)];
      const filled = met.length - (member.kinds.get('null')?.length ?? 0);
      result.fields.push({
        path,
        type: types.join(' | ') || 'null',
        kinds: allKinds(member, untyped),
        nullRate: (parents.length - filled) / parents.length,
        parent,
        presence: met.length / parents.length,
      });
      const drift = driftWithin(path, types, met, parents);
      if (drift) result.drift.push(drift);
      visit(path, member);
    }
    if (tally.each) visit(parent + EACH, tally.each);
  }
  visit(side, root);
  return result;
}
