import type { alertMethods, AlertRule } from '../../../shared/contract/alerts.ts';
import type { Capability } from '../capability.ts';
import { readParts } from '../discovery/parts.ts';
import { gapDetector } from '../timing/clock-gaps.ts';
import { checkRules, restartWaits } from './check.ts';
import { claimUntold, listIncidents } from './incidents.ts';
import { addRule, editRule, findRule, listRules, removeRule } from './rules.ts';

const ROUND_MS = 2000;
/** Applications are asked on their own schedule, so their rules do not wait for a refresh. */
const APPS_EVERY_ROUNDS = 5;
const UNWATCHED_MS = 60_000;

const readsCache = ({ kind }: AlertRule) => kind !== 'unreachable';

export const alertCapability: Capability<typeof alertMethods> = (context, { refresher }) => {
  const { store, connections, emit } = context;
  // Only a window watches without pause. A command that cron runs has nothing but its rare looks to go by.
  const gaps = new Map<number, () => boolean>();
  function noticeGap(key: number): void {
    if (gaps.get(key)?.()) restartWaits(store, key);
  }
  refresher.onRefreshed((key) => {
    noticeGap(key);
    checkRules(context, key, () => true);
  });

  function checked(id: number): AlertRule {
    const { key } = connections.choose(findRule(context, id).cluster);
    checkRules(context, key, (rule) => rule.id === id && readsCache(rule));
    return findRule(context, id);
  }

  return {
    // Only the window has keepers, so an incident that a command opened is still told there.
    keeper({ key }) {
      let round = 0;
      const lastLook = readParts(store, key, ['topics'])[0]?.syncedAt ?? undefined;
      if (!gaps.has(key) && !context.serving) gaps.set(key, gapDetector(context.now, UNWATCHED_MS, lastLook));
      return () => {
        noticeGap(key);
        if (++round % APPS_EVERY_ROUNDS === 0) checkRules(context, key, ({ kind }) => kind === 'app-health');
        const connection = connections.byKey(key);
        const incidents = connection && !context.serving ? claimUntold(context, connection) : [];
        if (incidents.length > 0) emit({ type: 'incidents', incidents });
        return ROUND_MS;
      };
    },
    methods: {
      'alerts.rules': ({ cluster }) =>
        connections.select(cluster).flatMap((each) => listRules(context, each)),
      'alerts.add': (input) =>
        checked(store.transaction(() => addRule(context, connections.choose(input.cluster), input))),
      'alerts.edit'(input) {
        store.transaction(() => editRule(context, input));
        return checked(input.id);
      },
      'alerts.remove'({ id }) {
        store.transaction(() => removeRule(context, id));
        return null;
      },
      'alerts.check'({ cluster }) {
        for (const { key } of connections.select(cluster)) checkRules(context, key, readsCache);
        return null;
      },
      'alerts.incidents'({ cluster, state }) {
        const all = connections.select(cluster).flatMap((each) => listIncidents(context, each, state));
        // The service's have no place in the order of this laptop's ids.
        const isMixed = all.some(({ service }) => service);
        return all.sort((a, b) => (isMixed && b.since.localeCompare(a.since)) || b.id - a.id);
      },
    },
  };
};
