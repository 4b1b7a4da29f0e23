// Sums up a chain of reshapes as lineage states it: one rule for any field, and an edge for each exception.
import type { EvidenceDetail } from '../../../shared/contract/lineage.ts';
import { isInside, moved } from '../sensitivity/paths.ts';
import { land, namedPaths, origins, type Landing, type Reshape } from './reshape.ts';

export interface FieldMap {
  /** For the edge between the two datasets. */
  detail: EvidenceDetail;
  edges: { from: string; to: string; masked: boolean; conditional: boolean }[];
}

/** Whether each end is a topic, whose fields are under `key`, `value` and `headers`. */
export type Ends = { fromTopic: boolean; toTopic: boolean };

/** A nested field that no config can name, since ids encode these characters. */
const ANY = '<.>';
const ANY_LANDED = /^(?:(.*)\.)?<(.*)>$/s;
const anyIn = (root: string) => moved(ANY, '', root);
const SIDES = ['key', 'value', 'headers'];

interface Rule {
  fromRoot: string;
  toRoots: string[];
  /** A dot, unless nested names are flattened. */
  joiner: string;
}

/** What happens to a field that nothing names. Null if that is not known. */
function ruleOf(steps: Reshape[], { fromTopic, toTopic }: Ends): Rule | null {
  const unwrapped = origins(steps, toTopic ? 'value' : '').find((path) => isInside(path, 'value'));
  const fromRoot = fromTopic ? (unwrapped ?? 'value') : '';
  // Where a list lets only some fields through, the rule is about those.
  const unlisted: Reshape[] = [];
  for (const step of steps)
    if (step.kind !== 'keep' || land([...unlisted, step], anyIn(fromRoot)).length > 0) unlisted.push(step);
  const landings = land(unlisted, anyIn(fromRoot));
  const found = landings.map(({ path }) => ANY_LANDED.exec(path ?? ''));
  const joiners = new Set(found.map((each) => each?.[2]));
  const [joiner] = joiners;
  if (joiner === undefined || joiners.size > 1) return null;
  const toRoots = [...new Set(found.map((each) => each?.[1] ?? ''))];
  return toRoots.length > 1 && landings.some(({ conditional }) => conditional)
    ? null
    : { fromRoot, toRoots, joiner };
}

function isByRule(rule: Rule | null, path: string, landings: Landing[]): boolean {
  if (!rule || !isInside(path, rule.fromRoot) || landings.length !== rule.toRoots.length) return false;
  const name = moved(path, rule.fromRoot, '').replaceAll('.', rule.joiner);
  return landings.every(
    (landing, at) =>
      !landing.masked && !landing.conditional && landing.path === moved(name, '', rule.toRoots[at] ?? ''),
  );
}

function describe(rule: Rule, { fromTopic, toTopic }: Ends): EvidenceDetail {
  const [fromRoot, toRoot] = [rule.fromRoot, rule.toRoots.join(',')];
  return {
    fields: 'same',
    ...(fromRoot !== (fromTopic ? 'value' : '') && { fromRoot }),
    ...(toRoot !== (toTopic ? 'value' : '') && { toRoot }),
    ...(rule.joiner !== '.' && { flatten: rule.joiner }),
  };
}

const outermost = (paths: string[]) =>
  paths.filter((path) => !paths.some((other) => other !== path && isInside(path, other)));

export function mapFields(steps: Reshape[], ends: Ends): FieldMap {
  const rule = ruleOf(steps, ends);
  const named = namedPaths(steps);
  // What was masked before a step that is not known cannot arrive anywhere.
  const arrivals = (path: string) =>
    land(steps, path).filter((each) => each.path !== null || !each.masked || each.conditional);
  const whole = ends.fromTopic ? SIDES : [''];
  const open = outermost(
    [...new Set([...whole, ...named])].filter((path) => arrivals(anyIn(path)).length > 0),
  );
  if (open.length === 0) return { detail: { fields: 'listed' }, edges: [] };

  const dropped = outermost(
    named.filter((path) => arrivals(path).length === 0 && open.some((each) => isInside(path, each))),
  );
  const edges = named.flatMap((from) => {
    const landings = land(steps, from);
    const isRoot = isInside(rule?.fromRoot ?? 'value', from) && ends.fromTopic;
    if (isRoot || isByRule(rule, from, landings) || landings.some(({ path }) => !path)) return [];
    const staysPut = ({ path, masked }: Landing) => path === from && !masked && SIDES.includes(from);
    return landings.every(staysPut)
      ? []
      : landings.map(({ path, ...how }) => ({ from, to: path ?? '', ...how }));
  });
  const unknown = steps.find((step) => step.kind === 'unknown');
  const detail = {
    ...(rule && describe(rule, ends)),
    ...(!rule && unknown && { unknown: unknown.name }),
    ...(whole.some((part) => !open.includes(part)) && { only: open.join(',') }),
    ...(dropped.length > 0 && { dropped: dropped.join(',') }),
  };
  return { detail, edges };
}
