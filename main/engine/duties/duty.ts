import { attempt, type Problem } from '../../../shared/problem.ts';
import { subjectOf, type Subject } from '../audit/subject.ts';
import type { Services } from '../capability.ts';
import type { Context } from '../context.ts';
import { savedOffset } from '../governance/position.ts';
import { pause } from '../timing/pause.ts';
import { Serial } from '../timing/serial.ts';
import type { Serving } from '../serving.ts';
import { noteProblem } from './holdings.ts';
import { post, type Posting } from './post.ts';
import { groupOf, onOneInstance } from './sharing.ts';
import type { Speaker } from './status.ts';

/** One connection of one instance. */
export interface Station {
  context: Context;
  services: Services;
  serving: Serving;
  connection: Subject;
  signal: AbortSignal;
}

/** A duty, while this instance holds it. */
export interface Duty extends Station {
  speaker: Speaker;
  /** What its last holder left in the group's commit, where no writer of the governance topic reaches. */
  note: string;
  /** Throws unless this instance still holds the duty. */
  saveNote: (note: string) => Promise<void>;
  post: (postings: Posting[]) => Promise<void>;
  /** For a problem that does not stop the whole duty. Null once it has passed. */
  warn: (about: string, problem: Problem | null) => void;
}

/** A commit tells that the work is going, so one that fails at once makes none. */
const FIRST_COMMIT_MS = 1000;
const KEEP_UP_MS = 10_000;

/** The pause after a round. It grows on a large cluster, since a round holds the engine's thread. */
export const restAfter = (startedAtMs: number, succeeded: boolean): number =>
  Math.min(Math.max(succeeded ? 1000 : 5000, (performance.now() - startedAtMs) * 10), 15_000);

/** Two clusters may share a workspace. */
export const nameOn = ({ governanceCluster, clusterId }: Subject, name: string): string =>
  governanceCluster === null ? name : `${name}-${clusterId}`;

/** Runs `work` on one instance at a time, on a cache that has the whole governance topic. */
export function holdDuty(station: Station, kind: string, label: string, work: (duty: Duty) => Promise<void>) {
  const { context, services, serving } = station;
  const name = nameOn(station.connection, `duty-${kind}`);
  return onOneInstance(
    context,
    station.connection,
    { name, label: station.connection.governanceCluster ? `${label} on ${station.connection.name}` : label },
    async (share) => {
      await services.intake.catchUp(station.connection.name);
      const connection = subjectOf(context, station.connection.name);
      const ended = new AbortController();
      const signal = AbortSignal.any([share.signal, ended.signal]);
      const [commits, warned] = [new Serial<0>(), new Set<string>()];
      let note = share.note;
      const commit = () =>
        commits.run(0, () => share.commit(savedOffset(context.store, connection.workspace, 0) ?? 0n, note));
      // Or the group would seem to lag, to Kafka's tools and to an alert rule.
      void (async () => {
        for (await pause(FIRST_COMMIT_MS, signal); !signal.aborted; await pause(KEEP_UP_MS, signal))
          await attempt(commit);
      })();
      try {
        await work({
          ...station,
          connection,
          signal,
          note,
          speaker: { instance: serving.instance, group: groupOf(connection, name) },
          saveNote: (next) => ((note = next), commit()),
          async post(postings) {
            signal.throwIfAborted();
            await post(context, services, connection, postings);
          },
          warn(about, problem) {
            if (!signal.aborted) noteProblem(context, connection, about, problem);
            warned.add(about);
          },
        });
      } finally {
        ended.abort();
        for (const about of warned) noteProblem(context, connection, about, null);
      }
    },
    station.signal,
  );
}
