import { JobSpec, type FlinkJob, type JobKind, type JobSpecInput } from '../../shared/contract/flink.ts';
import type { Treatments } from '../copies/TreatmentFields.tsx';

/** What is typed, for every kind at once, so that changing the kind loses nothing. */
export interface Draft extends Treatments {
  kind: JobKind;
  name: string;
  topic: string;
  query: string;
  target: string;
  from: 'earliest' | 'latest';
  bootstrap: string;
  registry: string;
}

const BLANK: Draft = {
  kind: 'detect',
  name: '',
  topic: '',
  query: '',
  target: '',
  fields: {},
  otherwise: 'hash',
  from: 'earliest',
  bootstrap: '',
  registry: '',
};

const nameAfter = (text: string): string =>
  text
    .replace(/[^\w.-]+/g, '-')
    .replace(/^[_.-]+/, '')
    .slice(0, 64)
    .replace(/[.-]+$/, '');

export function draftOf(query: string | undefined, earlier: FlinkJob | undefined): Draft {
  if (!earlier)
    return query === undefined ? BLANK : { ...BLANK, kind: 'filter', query, name: nameAfter(query) };
  const { kind, name, sources, target } = earlier;
  const spec = JobSpec.safeParse(earlier.spec).data;
  const topic = (spec?.kind === 'detect' ? spec.topics : sources).join(', ');
  return { ...BLANK, kind, name, target: target ?? '', topic, ...spec } as Draft;
}

/** Null while something is still to be typed. */
export function specOf(draft: Draft): JobSpecInput | null {
  const { kind, from, query, fields, otherwise } = draft;
  const [name, topic, target] = [draft.name.trim(), draft.topic.trim(), draft.target.trim()];
  if (!name || !(kind === 'filter' ? query : topic) || (kind !== 'detect' && !target)) return null;
  const common = {
    name,
    from,
    bootstrap: draft.bootstrap.replace(/\s/g, '') || undefined,
    registry: draft.registry.trim() || undefined,
  };
  if (kind === 'detect') return { ...common, kind, topics: topic.split(/[\s,]+/).filter(Boolean) };
  return kind === 'filter'
    ? { ...common, kind, query, target }
    : { ...common, kind, topic, target, fields, otherwise };
}
