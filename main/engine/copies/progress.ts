import type { Subject } from '../audit/subject.ts';
import type { Topic } from '../kafka/records/topic.ts';
import { fromJson, type Store } from '../store/store.ts';

/** What this laptop knows of one copy. It holds offsets, counts and paths, and nothing of a record. */
export interface Progress {
  /** Both topics' ids: when either is made anew, so is this. */
  between: string;
  /** The next offset of the source, by partition. It is ahead of the copy's last record where others were skipped. */
  next: Record<number, string>;
  copied: number;
  skipped: number;
  lastSkip: { partition: number; offset: string; why: string } | null;
  /** Offsets that were deleted from the source before they were copied. */
  missed: number;
  /** The paths that every record was treated for. Null before the first. */
  treated: string[] | null;
  /** The paths that some record had. */
  found: string[];
  /** Offsets that wait. Null when unknown. */
  behind: number | null;
}

export function loadProgress(store: Store, { clusterId }: Subject, target: string): Progress | null {
  const row = store.get<{ progress: string }>(
    'SELECT progress FROM copies WHERE cluster_id = @clusterId AND target = @target',
    { clusterId, target },
  );
  return fromJson<Progress>(row?.progress ?? null);
}

export function progressOf(store: Store, connection: Subject, source: Topic, target: Topic): Progress {
  const between = `${source.name} ${source.uuid} ${target.uuid}`;
  const saved = loadProgress(store, connection, target.name);
  if (saved?.between === between) return saved;
  // The copy still holds what was made from an earlier source.
  const treated = saved?.between.endsWith(` ${target.uuid}`) ? saved.treated : null;
  return {
    between,
    next: {},
    copied: 0,
    skipped: 0,
    lastSkip: null,
    missed: 0,
    treated,
    found: [],
    behind: null,
  };
}

export function saveProgress(store: Store, { clusterId }: Subject, target: string, progress: Progress): void {
  store.run(
    'INSERT INTO copies VALUES (@clusterId, @target, @progress) ON CONFLICT DO UPDATE SET progress = @progress WHERE progress != @progress',
    {
      clusterId,
      target,
      progress: JSON.stringify(progress),
    },
  );
}
