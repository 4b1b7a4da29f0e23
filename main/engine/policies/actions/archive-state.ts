import { formatCount } from '../../../../shared/format.ts';
import { toState, type ListedConnector } from '../../connect/read.ts';
import type { Standing } from '../action.ts';
import { CONTROL_TOPIC_KEY } from './archive-templates.ts';

export interface ClusterFacts {
  /** Those that were visible at the last refresh. */
  topics: Set<string>;
  /** By group, at the last refresh. Null where it is not known. */
  lags: Map<string, number | null>;
}

/** How an archive's connector is doing, from what Connect says now. */
export function standingOf(
  name: string,
  { info, status }: ListedConnector,
  { topics, lags }: ClusterFacts,
): Omit<Standing, 'entity'> {
  const parts = status ? [status.connector, ...status.tasks].map(toState) : [];
  const failure = parts.find(({ state }) => state === 'FAILED');
  if (failure)
    return {
      state: 'failed',
      detail: `${name} failed${failure.error ? ` with ${failure.error}` : ''}. Its worker's log has the cause. Correct that, then restart the connector.`,
    };
  const halted = parts.find(({ state }) => state === 'PAUSED' || state === 'STOPPED')?.state.toLowerCase();
  if (halted)
    return { state: 'failed', detail: `${name} is ${halted}, so nothing is archived. Resume the connector.` };
  if (parts.length < 2 || parts.some(({ state }) => state !== 'RUNNING'))
    return { state: 'working', detail: `${name} is starting.` };

  const lag = lags.get(`connect-${name}`) ?? null;
  if (lag !== null)
    return {
      state: 'ok',
      detail: `${name} is running, and ${lag === 0 ? 'had caught up' : `was ${formatCount(lag)} behind`} at the last refresh.`,
    };
  const control = info?.config[CONTROL_TOPIC_KEY];
  // Without it the sink runs, and never commits.
  if (control && !topics.has(control))
    return {
      state: 'working',
      detail: `${name} is running, but needs the topic ${control}, which was not visible at the last refresh. Create it if it is missing.`,
    };
  return { state: 'ok', detail: `${name} is running. How much it has archived is not known yet.` };
}
