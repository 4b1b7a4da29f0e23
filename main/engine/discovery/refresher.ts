import { PARTS, type Part, type SyncProgress } from '../../../shared/contract/discovery.ts';
import { ProblemError, STOPPED } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { isWatched } from '../diagnosis/watch.ts';
import { explain } from '../dispatcher.ts';
import { countUnread, type Counts } from '../lag/count.ts';
import { rememberedTallies } from '../lag/follow.ts';
import { Serial } from '../timing/serial.ts';
import { withoutGap } from '../timing/clock-gaps.ts';
import { saveUnreachable } from './parts.ts';
import { knownGroups } from './save-groups.ts';
import { saveSurvey } from './save.ts';
import { surveyCluster, type Survey } from './survey.ts';

/** Refreshes the cache of each connection, one run at a time. */
export class Refresher {
  readonly #context: Context;
  readonly #serial = new Serial<number>();
  readonly #running = new Map<number, { progress: SyncProgress | null; stop: AbortController }>();
  readonly #stopAsked = new Set<number>();
  readonly #listeners: ((key: number) => void)[] = [];

  constructor(context: Context) {
    this.#context = context;
  }

  /** A cluster that cannot be reached is no error here: it is recorded in the parts' status. */
  refresh(key: number): Promise<void> {
    this.#stopAsked.delete(key);
    return this.#serial.run(key, async () => {
      if (this.#stopAsked.has(key)) throw new ProblemError(STOPPED);
      const connection = this.#context.connections.byKey(key);
      if (connection && !connection.recording) await this.#refresh(connection);
    });
  }

  /** Also stops a run that waits its turn. The cache stays as it was. */
  stop(key: number): void {
    this.#stopAsked.add(key);
    this.#running.get(key)?.stop.abort();
  }

  /** Told after each refresh that was saved, also one that reached no broker. */
  onRefreshed(listener: (key: number) => void): void {
    this.#listeners.push(listener);
  }

  progress(key: number): SyncProgress | null {
    return this.#running.get(key)?.progress ?? null;
  }

  async #refresh(connection: Connection): Promise<void> {
    const { store, connections, emit, now, closing } = this.#context;
    const run = { progress: null as SyncProgress | null, stop: new AbortController() };
    const report = (waitingFor: Part[] | null) => {
      run.progress = waitingFor && {
        done: PARTS.length - waitingFor.length,
        total: PARTS.length,
        waitingFor,
      };
      emit({ type: 'sync-progress', cluster: connection.name, progress: run.progress });
    };
    // Its own sockets: a big answer then delays no edit, and closing them stops the run at once.
    const client = connections.openClient(connection);
    const close = () => client.close();
    const stopped = () => run.stop.signal.aborted || closing.aborted;
    run.stop.signal.addEventListener('abort', close);
    closing.addEventListener('abort', close);
    this.#running.set(connection.key, run);
    async function read() {
      report([...PARTS]);
      const time = now();
      const survey = await surveyCluster(client, knownGroups(store, connection.key), (done) =>
        report(run.progress?.waitingFor.filter((part) => part !== done) ?? null),
      );
      const counts = await countUnread(
        client,
        survey,
        rememberedTallies(store, connection.key),
        Date.parse(time),
        isWatched(store, connection.key),
      );
      return { time, survey, counts };
    }
    try {
      const { time, survey, counts } = await withoutGap(now, read);
      if (stopped()) throw new ProblemError(STOPPED);
      await this.#save(connection.key, time, survey, counts, AbortSignal.any([run.stop.signal, closing]));
    } catch (error) {
      if (stopped()) throw new ProblemError(STOPPED);
      const problem = explain(this.#context, 'refresh', error);
      store.transaction(
        () => connections.byKey(connection.key) && saveUnreachable(store, connection.key, problem),
      );
    } finally {
      close();
      closing.removeEventListener('abort', close);
      this.#running.delete(connection.key);
      report(null);
      emit({ type: 'changed' });
    }
    for (const listener of this.#listeners) listener(connection.key);
  }

  #save(key: number, time: string, survey: Survey, counts: Counts, signal: AbortSignal): Promise<void> {
    const { store, connections } = this.#context;
    const target = { store, connection: key, clusterId: survey.metadata.clusterId, time };
    // It may have been removed, or pointed at another cluster, while the brokers were being asked.
    const isWanted = () => connections.byKey(key)?.clusterId === target.clusterId;
    return saveSurvey(target, survey, { counts, signal, isWanted });
  }
}
