import type { CheckStatus } from '../../../shared/contract/quality.ts';
import { plural } from '../../../shared/format.ts';
import { describeDownstream } from '../../../shared/wording/quality.ts';
import { ruleOfTopics } from '../quality/coverage.ts';
import { downstreamFinder } from '../quality/downstream.ts';
import { loadBreached } from '../quality/results.ts';
import { loadStatuses, mostPressing, summarise } from '../quality/status.ts';
import { ownIncidents } from './incidents.ts';
import type { Finding, Observer } from './observation.ts';

/** Only this laptop's own results count, so that no claim on the governance topic opens or closes an incident. */
export const observeQuality: Observer = (context, connection, rule) => {
  const statuses = loadStatuses(context, connection, { own: true });
  const ownersOf = downstreamFinder(context, connection);
  const wasBreached = loadBreached(context.store, connection);
  const open = new Set(
    ownIncidents(context, connection).flatMap((each) => (each.rule === rule.id ? each.entity : [])),
  );

  function findingOf(id: string, checks: CheckStatus[]): Finding {
    const { state, result, topic } = mostPressing(checks);
    const passed = checks.find((each) => each.state === 'ok')?.result;
    // A check that cannot tell keeps an incident open only if it had a part in it.
    const hasRecovered = open.has(id) && !checks.some(({ name }) => wasBreached(id, name));
    if (passed && (state === 'ok' || hasRecovered)) return { state: 'good', at: passed.checkedAt };
    if (state !== 'breach' || !result) return { state: 'unknown', why: summarise(checks) };
    const others = checks.filter((each) => each.state === 'breach').length - 1;
    const more = others > 0 ? ` ${plural(others, 'other check fails', 'other checks fail')} too.` : '';
    return {
      state: 'bad',
      at: result.checkedAt,
      entity: id,
      title: `${topic} fails its quality checks`,
      detail: `${summarise(checks)}${more} ${describeDownstream(ownersOf(id))}`,
    };
  }

  const findings = new Map<string, Finding>();
  for (const [id, covering] of ruleOfTopics(context.store, connection, statuses.keys())) {
    const checks = statuses.get(id) ?? [];
    if (covering.rule === rule.id && checks[0]) findings.set(checks[0].topic, findingOf(id, checks));
  }
  return { findings, incomplete: null };
};
