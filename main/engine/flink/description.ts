// What the team knows of a job. It comes back from the governance topic, so it is parsed, and nothing is generated from it.
import { z } from 'zod';
import { TopicName } from '../../../shared/contract/changes.ts';
import { JobKind, JobName } from '../../../shared/contract/flink.ts';
import { parseId } from '../../../shared/ids.ts';
import { readFacts } from '../evidence/facts.ts';
import { isWithin } from '../masking/rules.ts';
import type { Store } from '../store/store.ts';

export const JOB_FIELD = 'flink:job';

const FieldPath = z
  .string()
  .max(2000)
  .regex(/^(?:key|value|headers)(?:[.[][\w.~%[\]-]*)?$/);
const Paths = z.array(FieldPath).max(5000).default([]);

const Route = z.object({ from: FieldPath, to: FieldPath, computed: z.boolean().optional() });
export type Route = z.infer<typeof Route>;

export const Description = z.object({
  kind: JobKind,
  clusterId: z.string().min(1).max(200),
  sources: z.array(TopicName).min(1).max(5000),
  target: TopicName.nullable(),
  /** Of its script. The job's name on Flink ends in it. */
  digest: z.string().regex(/^[\da-f]{12}$/),
  /** What a pseudonymising job treats, what of that it drops, and what earlier records may have in the clear. */
  treated: Paths,
  dropped: Paths,
  late: Paths,
  /** Where a filter puts each field that it copies, what it tests, and the masked fields that its maker laid open. */
  routes: z.array(Route).max(5000).default([]),
  tested: Paths,
  confirmed: Paths,
});
export type Description = z.output<typeof Description>;
export type Job = Description & { name: string };

export function loadJobs(store: Store, workspace: number | null, app?: string): Job[] {
  return readFacts(store, workspace, {
    subject: app,
    subjectPrefix: app ? undefined : 'app://',
    fieldPrefix: JOB_FIELD,
  })
    .flatMap(({ subject, field, value }) => {
      const name = JobName.safeParse(parseId(subject)?.name).data;
      const description = field === JOB_FIELD && Description.safeParse(value).data;
      return name && description ? { ...description, name } : [];
    })
    .sort((a, b) => a.name.localeCompare(b.name));
}

const overlap = (one: string, other: string) => isWithin(one, other) || isWithin(other, one);

/** The source's masked fields that the job lays open: by copying them to where they are not masked, or by testing them. */
export function laidOpen(
  { kind, treated, routes, tested }: Pick<Description, 'kind' | 'treated' | 'routes' | 'tested'>,
  masked: string[],
  maskedInTarget: string[],
): string[] {
  const isHidden = (path: string) => maskedInTarget.some((outer) => isWithin(path, outer));
  // Headers are masked in any letter case.
  const fold = (path: string) => (path.startsWith('headers') ? path.toLowerCase() : path);
  const arrivesOpen = (path: string) => (route: Route) => {
    const rest = !route.computed && path.startsWith(route.from) ? path.slice(route.from.length) : '';
    return overlap(fold(path), fold(route.from)) && !isHidden(route.to + rest);
  };
  return masked.filter((path) =>
    kind === 'pseudonymise'
      ? !treated.some((outer) => isWithin(path, outer)) && !isHidden(path)
      : tested.some((each) => overlap(fold(path), fold(each))) || routes.some(arrivesOpen(path)),
  );
}
