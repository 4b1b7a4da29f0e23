import {
  MAX_LINEAGE_EVENTS,
  type LineageEvent,
  type LineageReceipt,
} from '../../../../shared/contract/inbound-bodies.ts';
import type { Submitter } from '../../../../shared/contract/intake.ts';
import { formatCount } from '../../../../shared/format.ts';
import { parseId } from '../../../../shared/ids.ts';
import { OPENLINEAGE_PRODUCER } from '../../../../shared/openlineage.ts';
import { fail } from '../../../../shared/problem.ts';
import { logClock } from '../../audit/clock.ts';
import type { Context } from '../../context.ts';
import { datasetNamer } from '../../documents/openlineage.ts';
import { refuseAt } from '../../intake/draft.ts';
import type { Intake } from '../../intake/intake.ts';
import { assertUnbarred, routeWriter } from '../writing.ts';
import { News } from './news.ts';
import { tenantPlaces } from './places.ts';
import { Runs } from './runs.ts';
import { readEvent } from './sightings.ts';

const MAX_FACTS = 20_000;
const MAX_WARNINGS = 20;
const MAX_LOGGED = 1000;

export function lineageReceiver(context: Context, intake: Intake) {
  const write = routeWriter(context, intake, 'openlineage');
  const runs = new Runs();
  const clock = logClock('UTC');
  const logged = new Set<string>();

  /** In UTC, and no later than now. */
  function timeOf({ eventTime }: LineageEvent, index: number): string {
    const ms = clock(eventTime)?.ms;
    if (ms === undefined)
      refuseAt(
        `events.${index}.eventTime`,
        'bad-input',
        'It is not a time.',
        'Write it like 2026-12-25T10:00:00Z.',
      );
    return new Date(Math.max(0, Math.min(ms, Date.parse(context.now())))).toISOString();
  }

  /** The official clients do not read the answer, so the operator is told, once. */
  function logOnce(workspace: string, reason: string, remedy: string): void {
    if (logged.has(workspace + reason) || logged.size >= MAX_LOGGED) return;
    logged.add(workspace + reason);
    context.serving?.log.warn(
      { workspace, reason, remedy },
      'Part of an OpenLineage event could not be placed',
    );
  }

  return async function receive(from: Submitter, events: LineageEvent[]): Promise<LineageReceipt> {
    if (events.length > MAX_LINEAGE_EVENTS)
      fail(
        'too-large',
        `A batch holds at most ${formatCount(MAX_LINEAGE_EVENTS)} events.`,
        'Send it in parts.',
      );
    const timed = events.map((event, index) => ({ ...event, eventTime: timeOf(event, index) }));
    const via = await intake.catchUp(from.cluster);
    const token = parseId(from.source)?.name.replace(/^token\//, '') ?? from.source;
    const warnings = new Map<string, string>();
    const warn = (message: string, remedy: string) =>
      warnings.size < MAX_WARNINGS && warnings.set(message, remedy);
    const skip = (reason: string) =>
      warn(
        `It has ${reason}, which was left out.`,
        'A name has 1 to 2,000 characters, and that of a topic is no pattern.',
      );
    const idOf = datasetNamer(tenantPlaces(context, via, warn));
    const news = new News(context.store, via.workspace);
    const refused: { index: number; path: string; refusal: string }[] = [];
    const [runKeys, own] = [
      new Set<string>(),
      timed.filter(({ producer }) => producer === OPENLINEAGE_PRODUCER),
    ];
    try {
      for (const [index, event] of timed.entries()) {
        if (event.producer === OPENLINEAGE_PRODUCER) continue;
        const { run, job } = event;
        const key = run && job && JSON.stringify([via.workspace, token, run.runId, job.namespace, job.name]);
        if (key) runKeys.add(key);
        const merged = key ? runs.add(key, event) : event;
        const said = readEvent(context, merged, idOf, skip);
        if ('refusal' in said) refused.push({ index, ...said });
        else news.add(`openlineage/${token}/${said.about}`, said.sightings, merged.eventTime);
      }
      const [first] = refused;
      if (first && refused.length === events.length)
        refuseAt(`events.${first.index}.${first.path}`, 'bad-input', first.refusal, 'Give it another name.');
      const { drafts } = news;
      if (drafts.length > MAX_FACTS)
        fail(
          'too-large',
          `These events make more than ${formatCount(MAX_FACTS)} new edges and fields.`,
          'Send fewer at once.',
        );
      await assertUnbarred(context, { ...from, cluster: via.name }, news.said);
      const written = await write(from, events, drafts);
      for (const [message, remedy] of warnings) logOnce(via.name, message, remedy);
      return {
        status: first ? 'partial_success' : 'success',
        summary: {
          received: events.length,
          successful: events.length - refused.length,
          failed: refused.length,
        },
        failed_events: refused.map(({ index, path, refusal }) => ({
          index,
          reason: `${path}: ${refusal}`,
          retriable: false,
        })),
        written,
        ignored: own.length,
        warnings: [...warnings].map(([message, remedy]) => ({ message, remedy })),
      };
    } catch (error) {
      // What was refused must not come in with the run's next event.
      for (const key of runKeys) runs.forget(key);
      throw error;
    }
  };
}
