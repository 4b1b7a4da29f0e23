import type { Leak } from '../../../shared/contract/sensitivity.ts';
import { formatValue } from '../../../shared/format.ts';
import { authorOf } from '../../../shared/ids.ts';
import { loadDecisions } from '../governance/decisions.ts';
import { displayTime } from '../governance/events.ts';
import { resolveField } from '../governance/resolve.ts';
import type { Scene } from './scene.ts';

/** Reads once, and then tells who gave a field with one of these prefixes its value, in any of the workspaces. */
export function decisionFinder(
  { context, connections }: Scene,
  prefixes: string[],
): (subject: string, field: string) => Leak['accepted'] {
  const decisions = [...new Set(connections.map(({ workspace }) => workspace))].map((workspace) =>
    Map.groupBy(
      prefixes.flatMap((prefix) =>
        loadDecisions(context.store, workspace, 'field GLOB @pattern', { pattern: `${prefix}*` }),
      ),
      ({ subject, field }) => `${subject} ${field}`,
    ),
  );
  return (subject, field) => {
    const winner = decisions
      .map((own) => resolveField(field, own.get(`${subject} ${field}`) ?? []).winner)
      .find((each) => each?.value);
    return winner
      ? { reason: formatValue(winner.value), by: authorOf(winner), time: displayTime(winner.time) }
      : null;
  };
}
