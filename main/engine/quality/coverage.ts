// Which alert rule answers for which topic.
import { POLICY_TARGET } from '../../../shared/wording/alert.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Store } from '../store/store.ts';

/** By topic id. Of several rules that cover a topic the oldest counts, so that a breach is one incident. */
export function ruleOfTopics(store: Store, { key }: Connection, ids: Iterable<string>) {
  const rows = store.all<{ id: string; rule: number; byName: number }>(
    `SELECT e.subject AS id, min(r.id) AS rule, max(r.target NOT GLOB '${POLICY_TARGET}*') AS byName FROM json_each(@ids) j
     CROSS JOIN cache_entities e INDEXED BY cache_entities_by_subject ON e.subject = j.value AND e.connection = @key
     JOIN alert_rules r ON r.connection = @key AND r.kind = 'quality' AND r.enabled
       AND (e.name GLOB replace(r.target, '[', '[[]') OR r.target IN (
         SELECT '${POLICY_TARGET}' || policy FROM quality_policies p WHERE p.connection = @key AND p.subject = e.subject))
     GROUP BY e.subject`,
    { key, ids: JSON.stringify([...ids]) },
  );
  return new Map(rows.map(({ id, rule, byName }) => [id, { rule, byName: byName === 1 }]));
}
