import type { LagHistory, lagMethods, LagPoint } from '../../../shared/contract/lag.ts';
import { kafkaId } from '../../../shared/ids.ts';
import { attempt } from '../../../shared/problem.ts';
import type { Capability } from '../capability.ts';
import { readParts } from '../discovery/parts.ts';
import { listEndpoints } from '../endpoints/saved.ts';
import { lagByOwner } from './by-owner.ts';
import { readHistory } from './history.ts';
import { askPrometheus, type Range } from './prometheus.ts';

/** Longer than the pause between two refreshes, even of a large cluster. */
const GAP_MS = 300_000;
const POINTS_FROM_PROMETHEUS = 360;
const MIN_STEP_MS = 30_000;
/** A screen asks again at every change, and Prometheus need not hear of each. */
const REMEMBER_MS = 30_000;

const iso = (timeMs: number) => new Date(timeMs).toISOString();

/** The stretches of a range that no point covers. Points from Prometheus lie a step apart. */
function gapsIn(points: LagPoint[], { fromMs, untilMs, stepMs }: Range): LagHistory['gaps'] {
  const gaps = [];
  let before = { until: iso(fromMs), source: 'local' };
  for (const point of [...points, { time: iso(untilMs), until: iso(untilMs), source: 'local' }]) {
    const slackMs = [before, point].some(({ source }) => source === 'prometheus') ? stepMs : 0;
    if (Date.parse(point.time) - Date.parse(before.until) > Math.max(GAP_MS, slackMs))
      gaps.push({ from: before.until, until: point.time });
    before = point;
  }
  return gaps;
}

export const lagCapability: Capability<typeof lagMethods> = (context) => {
  const { store, connections, now } = context;
  const ask = (...args: Parameters<typeof askPrometheus>) => attempt(() => askPrometheus(...args));
  let last: { key: string; atMs: number; reply: ReturnType<typeof ask> } | undefined;

  return {
    methods: {
      'groups.lagByOwner': ({ cluster, worst }) => lagByOwner(context, connections.choose(cluster), worst),
      async 'groups.history'({ cluster, name: group, spanMs, fill }) {
        const connection = connections.choose(cluster);
        const { key, clusterId, recording } = connection;
        const untilMs = Date.parse((recording && readParts(store, key, ['groups'])[0]?.syncedAt) || now());
        const stepMs = Math.ceil(spanMs / POINTS_FROM_PROMETHEUS / MIN_STEP_MS) * MIN_STEP_MS;
        const range = { fromMs: untilMs - spanMs, untilMs, stepMs };
        const local = readHistory(store, key, kafkaId(clusterId ?? '', 'group', group), range.fromMs);
        const history = {
          from: iso(range.fromMs),
          until: iso(untilMs),
          points: local,
          gaps: gapsIn(local, range),
        };
        const [endpoint] = listEndpoints(context, connection, 'prometheus');
        if (!fill || !endpoint || recording || history.gaps.length === 0)
          return { ...history, prometheus: null };

        const question = JSON.stringify([key, endpoint.url, endpoint.login, group, spanMs]);
        if (last?.key !== question || Math.abs(untilMs - last.atMs) > REMEMBER_MS)
          last = {
            key: question,
            atMs: untilMs,
            reply: ask(context, { connection, endpoint, group }, range),
          };
        const reply = await last.reply;
        const { metric = null, points: theirs = [] } = reply.ok ? reply.value : {};
        const filling = theirs.filter(({ time }) =>
          history.gaps.some(({ from, until }) => from < time && time < until),
        );
        const points = [...local, ...filling].sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
        return {
          ...history,
          points,
          gaps: gapsIn(points, range),
          prometheus: { endpoint: endpoint.name, metric, problem: reply.ok ? null : reply.problem },
        };
      },
    },
  };
};
