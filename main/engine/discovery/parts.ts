import { isRefusal, PARTS, type Part, type PartStatus } from '../../../shared/contract/discovery.ts';
import { plural } from '../../../shared/format.ts';
import type { Problem } from '../../../shared/problem.ts';
import { fromJson, toJson, type Store } from '../store/store.ts';
import type { CacheTarget } from './entities.ts';
import type { Survey } from './survey.ts';

export function readParts(store: Store, connection: number, parts: readonly Part[] = PARTS): PartStatus[] {
  const rows = store.all<{
    part: Part;
    state: PartStatus['state'];
    synced_at: string | null;
    problem: string | null;
  }>('SELECT * FROM cache_parts WHERE connection = @connection', { connection });
  return parts.map((part) => {
    const row = rows.find((each) => each.part === part);
    return {
      part,
      state: row?.state ?? 'never',
      syncedAt: row?.synced_at ?? null,
      problem: fromJson<Problem>(row?.problem ?? null),
    };
  });
}

/** With no time, the part keeps the time of its last good refresh. */
export function savePart(store: Store, connection: number, status: PartStatus): void {
  store.run(
    `INSERT INTO cache_parts VALUES (@connection, @part, @state, @syncedAt, @problem)
     ON CONFLICT DO UPDATE SET state = @state, synced_at = coalesce(@syncedAt, synced_at), problem = @problem`,
    { connection, ...status, problem: toJson(status.problem) },
  );
}

export function summarize(problems: Problem[]): Problem | null {
  const [first] = problems;
  const others = new Set(problems.map(({ message }) => message)).size - 1;
  if (!first || others === 0) return first ?? null;
  return {
    ...first,
    message: `${first.message} There ${others === 1 ? 'is' : 'are'} ${plural(others, 'more such failure')}.`,
  };
}

export function saveParts({ store, connection, time }: CacheTarget, survey: Survey, parts: Part[]): void {
  const save = (part: Part, problems: Problem[], foundAny: boolean) => {
    if (!parts.includes(part)) return;
    const state = problems.length === 0 ? 'ok' : foundAny ? 'partial' : 'failed';
    savePart(store, connection, {
      part,
      state,
      syncedAt: state === 'failed' ? null : time,
      problem: summarize(problems),
    });
  };
  const { topics, groups, offsets, configs, sizes, acls, quotas } = survey;
  save('topics', topics.problems, true);
  save('groups', groups.problems, groups.found.answered > 0);
  save(
    'offsets',
    offsets.problems,
    [...offsets.found.end.values()].some(({ size }) => size > 0),
  );
  save('configs', configs.problems, configs.found.size > 0);
  save('sizes', sizes.problems, sizes.found.size > 0);
  save('acls', acls.ok ? [] : [acls.problem], false);
  save('quotas', quotas.ok ? [] : [quotas.problem], false);
}

/** No broker answered. A part that was denied or off at the last contact keeps saying so. */
export function saveUnreachable(store: Store, connection: number, problem: Problem): void {
  for (const { part, problem: earlier } of readParts(store, connection)) {
    if (part !== 'topics' && isRefusal(earlier)) continue;
    savePart(store, connection, { part, state: 'failed', syncedAt: null, problem });
  }
}
