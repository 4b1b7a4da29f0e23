// What one link between two datasets does to one field.
import type { Grade } from '../../../shared/contract/lineage.ts';
import type { StopKind } from '../../../shared/contract/sensitivity.ts';
import { bare, isInside, moved, overlap } from './paths.ts';

export interface FieldEdge {
  from: string;
  to: string;
  grade: Grade;
  /** Why no value passes. */
  stop: 'masked' | 'indirect' | null;
  /** It holds for some records only. */
  conditional: boolean;
}

/** A change record's key holds the row's key columns, also those that are masked or left out of its value. */
export interface RecordKey {
  root: string;
  /** Null if they are not known. */
  columns: string[] | null;
  /** A transform changes the key, in a way that is not followed. */
  altered: boolean;
}

export interface Link {
  from: string;
  to: string;
  /** The application that it runs through. */
  via: string | null;
  grade: Grade;
  source: string;
  /** Of a field without an edge: it keeps its name, is dropped, may go anywhere, or is not this link's business. */
  others: 'same' | 'listed' | 'unknown' | 'unsaid';
  edges: FieldEdge[];
  dropped: string[];
  only: string[] | null;
  fromRoot: string;
  toRoots: string[];
  /** Joins nested names. */
  flatten: string | null;
  /** The transform that is not understood. */
  unknown: string | null;
  key?: RecordKey;
  /** The path as the destination spells it. Null if it is known to have no such field. */
  spell(path: string): string | null;
}

export interface Crossing {
  /** In the destination. Empty for the whole, and for a field that does not arrive. */
  path: string;
  grade: Grade;
  stop: StopKind | null;
  /** Why it is only possible. */
  doubt: string | null;
}

const GUESSED = 'The link is inferred, and no source states it.';
const PARTLY = 'Some of it is masked, renamed or dropped, and the rest may not be sensitive.';
const isSide = (path: string) => path === 'value' || path === 'key';
const isEnvelope = (path: string) => path === 'key' || path === 'headers';

const stopped = (stop: StopKind, grade: Grade, path = ''): Crossing => ({ path, grade, stop, doubt: null });

function arrives(link: Link, path: string, grade: Grade, doubt: string | null): Crossing {
  const spelled = path && link.spell(path);
  if (spelled === null)
    return { path: '', grade, stop: null, doubt: `The destination had no field ${path} when it was read.` };
  return { path: spelled, grade, stop: null, doubt: doubt ?? (grade === 'inferred' ? GUESSED : null) };
}

const unmapped = (link: Link): Crossing =>
  arrives(
    link,
    '',
    link.grade,
    link.unknown
      ? `What ${link.unknown} does to the fields is not known.`
      : 'Which fields pass is not known.',
  );

function byEdge(link: Link, { from, to, grade, stop, conditional }: FieldEdge, path: string): Crossing {
  const target = to && isInside(path, from) ? moved(path, from, to) : to;
  if (stop && !conditional) return stopped(stop, grade, target && (link.spell(target) ?? target));
  // Spark knows a record's value as one column, and cannot say which part of it a column is made from.
  if (link.others !== 'same' && isSide(from) && !isSide(to) && path !== from)
    return arrives(
      link,
      to,
      grade,
      `It is made from the record's ${from}, and from which part is not known.`,
    );
  const doubt = stop ? 'It is masked in some records only.' : 'A predicate decides for each record.';
  return arrives(link, target, grade, conditional ? doubt : null);
}

function underOwnName(link: Link, path: string, doubt: string | null): Crossing[] {
  const { fromRoot, toRoots, flatten, grade } = link;
  if (!overlap(path, fromRoot)) return [unmapped(link)];
  const inner = isInside(path, fromRoot) ? moved(path, fromRoot, '') : '';
  // From topic to topic, the side is no part of the name.
  const kept = fromRoot === '' && toRoots[0] === '' && link.to.startsWith('kafka://') ? 1 : 0;
  const steps = inner.split('.');
  const name =
    flatten === null
      ? inner
      : [...steps.slice(0, kept), steps.slice(kept).join(flatten)].filter(Boolean).join('.');
  return toRoots.map((root) => arrives(link, moved(name, '', root), grade, doubt));
}

/** For a field that no edge covers. */
function byDefault(link: Link, path: string): Crossing[] {
  const { others, edges, dropped, only, grade } = link;
  if (others === 'unsaid') return [];
  const passing = (only === null || only.some((each) => isInside(path, each)) ? [path] : only).filter(
    (each) =>
      isInside(each, path) &&
      !dropped.some((gone) => isInside(each, gone)) &&
      !edges.some(({ from }) => isInside(each, from)),
  );
  if (others === 'listed' || passing.length === 0)
    return edges.some(({ from }) => isInside(from, path)) ? [] : [stopped('dropped', grade)];
  if (others === 'unknown') return [unmapped(link)];
  const altered = [...dropped, ...edges.map(({ from }) => from)];
  return passing.flatMap((each) =>
    underOwnName(link, each, altered.some((part) => isInside(part, each)) ? PARTLY : null),
  );
}

/** A tag that names no field. It is certain only where the records arrive whole. */
function crossWhole(link: Link): Crossing[] {
  const { others, edges, dropped, only, grade } = link;
  const isOpen = others === 'same' || others === 'unknown';
  if (!isOpen && edges.every(({ stop, conditional }) => stop && !conditional))
    return others === 'unsaid' ? [] : [stopped(edges.length > 0 ? 'masked' : 'dropped', grade)];
  if (others === 'unknown') return [unmapped(link)];
  const isWhole =
    others === 'same' &&
    edges.every(({ stop }) => !stop) &&
    dropped.every(isEnvelope) &&
    (only?.includes('value') ?? true);
  return [arrives(link, '', grade, isWhole ? null : 'Only some fields pass, and the tag names none.')];
}

function crossField(link: Link, path: string): Crossing[] {
  const touching = link.edges.filter(({ from }) => overlap(path, from));
  // A parent that is renamed takes a masked child along, masked.
  const masksUnder = (edge: FieldEdge) =>
    touching.filter(
      ({ from, to, stop, conditional }) =>
        stop === 'masked' &&
        !conditional &&
        !isInside(edge.from, from) &&
        isInside(from, edge.from) &&
        bare(to) === bare(moved(from, edge.from, edge.to)),
    );
  const stated = touching.flatMap((edge) => {
    const masks = edge.stop && !edge.conditional ? [] : masksUnder(edge);
    if (masks.some(({ from }) => isInside(path, from))) return [];
    const crossing = byEdge(link, edge, path);
    return masks.length > 0 ? { ...crossing, doubt: PARTLY } : crossing;
  });
  const isCovered = touching.some(({ from }) => isInside(path, from));
  return isCovered ? stated : [...stated, ...byDefault(link, path)];
}

function intoKey(link: Link, path: string, isStopped: boolean): Crossing | null {
  const { key, grade } = link;
  if (!key || !(key.columns?.some((column) => overlap(path, column)) ?? isStopped)) return null;
  if (key.altered || path === '')
    return arrives(link, 'key', grade, "It may be in the record's key, which no column list or mask covers.");
  const doubt = key.columns ? null : "If it is part of the table's key, it is in the record's key.";
  return arrives(link, moved(path, '', key.root), grade, doubt);
}

export function cross(link: Link, path: string): Crossing[] {
  const found = path === '' ? crossWhole(link) : crossField(link, path);
  const isStopped = found.every(({ stop }) => stop);
  const inKey = path === '' && !isStopped ? null : intoKey(link, path, isStopped);
  return inKey ? [inKey, ...found.filter(({ stop }) => stop !== 'dropped')] : found;
}
