import type { Instance } from '../../../shared/contract/duties.ts';
import type { ServiceWord } from '../../../shared/contract/service-word.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { readStatuses, type Speaker, type Status } from './status.ts';

export type Reader = Pick<Context, 'store' | 'now'>;
type Known = Omit<Instance, 'cluster'>;

const MISSED_ANNOUNCEMENTS = 3;
/** A time further ahead than this would never turn old. */
const CLOCK_SLACK_MS = 300_000;
const WATCH_EVERY_MS = 3000;
const ORDER: Instance['state'][] = ['running', 'silent', 'stopped'];

export function stateOf({ time, data }: Status<'instance'>, nowMs: number): Instance['state'] {
  if (data.stopped) return 'stopped';
  const ageMs = nowMs - Date.parse(time);
  return ageMs > MISSED_ANNOUNCEMENTS * data.everyMs || ageMs < -CLOCK_SLACK_MS ? 'silent' : 'running';
}

/** Of two that claim a partition, the one that spoke later has it: the other may have been killed. */
export function listInstances({ store, now }: Reader, workspace: number | null): Known[] {
  const nowMs = Date.parse(now());
  const taken = new Set<string>();
  const take = (place: string) => !taken.has(place) && Boolean(taken.add(place));
  const rank = ({ state }: { state: Instance['state'] }) => ORDER.indexOf(state);
  return readStatuses(store, workspace, 'instance')
    .map((status) => ({ ...status, state: stateOf(status, nowMs) }))
    .sort((a, b) => rank(a) - rank(b) || b.time.localeCompare(a.time))
    .map(({ time, state, data: { stopped, everyMs, duties, ...said } }) => ({
      ...said,
      state,
      heardAt: time,
      duties: duties.map((duty) => ({
        ...duty,
        partitions: stopped ? [] : duty.partitions.filter((each) => take(`${duty.group} ${each}`)),
      })),
    }))
    .sort((a, b) => rank(a) - rank(b) || (a.state === 'running' ? a.name.localeCompare(b.name) : 0));
}

/** Reads once, when first asked, and then tells how far any instance's word still counts. */
export function wordFinder(reader: Reader, workspace: number | null): (speaker: Speaker) => ServiceWord {
  let byName: Map<string, Known> | undefined;
  return ({ instance, group }) => {
    byName ??= new Map(listInstances(reader, workspace).map((each) => [each.name, each]));
    const known = byName.get(instance);
    const duty = known?.duties.find((each) => each.group === group);
    return {
      instance,
      heardAt: known?.heardAt ?? null,
      live: known?.state === 'running' && duty !== undefined && duty.partitions.length > 0 && !duty.failing,
    };
  };
}

/** Silence writes nothing, so open screens must be told of it. */
export const silenceWatcher =
  (context: Context) =>
  ({ key }: Connection): (() => number) => {
    let before = 0;
    return () => {
      const instances = listInstances(context, context.connections.byKey(key)?.workspace ?? null);
      const running = instances.filter(({ state }) => state === 'running').length;
      if (running < before) context.emit({ type: 'changed' });
      before = running;
      return WATCH_EVERY_MS;
    };
  };
