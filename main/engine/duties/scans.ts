// Scans for personal data on a schedule. How far a pass has come is in the group's commit, so a new holder goes on from there.
import { z } from 'zod';
import { parseSpan } from '../../../shared/wording/alert.ts';
import { formatSome, plural } from '../../../shared/format.ts';
import { attempt, problem, ProblemError, type Problem } from '../../../shared/problem.ts';
import type { Duties } from '../../../shared/service/duties.ts';
import { pause } from '../timing/pause.ts';
import { matching } from '../messages/choose-topics.ts';
import { scan } from '../pii/scan.ts';
import { holdDuty, type Duty, type Station } from './duty.ts';
import { shortDigest } from './status.ts';

type Scans = NonNullable<Duties['personalData']>;

const LABEL = 'Personal-data scans';
const TOPICS_AT_ONCE = 200;
const LOOK_EVERY_MS = 60_000;

/** `after` is the last topic that was scanned, and null once all are. */
const Pass = z.object({ scope: z.string(), startedAtMs: z.number(), after: z.string().nullable() });

async function topicsIn({ context, connection }: Duty, { topics, except }: Scans): Promise<string[]> {
  const governance = context.connections.list().map(({ governanceTopic }) => governanceTopic);
  const names = (await context.connections.client(connection).metadata(null)).topics
    .filter(
      ({ name, internal }) =>
        !internal && !governance.some((own) => name === own || name.startsWith(`${own}-`)),
    )
    .map(({ name }) => name);
  const fitting = (patterns: string[]) => new Set(patterns.flatMap((each) => matching(context, names, each)));
  const [wanted, barred] = [fitting(topics), fitting(except)];
  return names.filter((name) => wanted.has(name) && !barred.has(name)).sort();
}

function summarise(failures: [string, Problem][], total: number): Problem | null {
  const [first] = failures;
  if (total === 0)
    return problem(
      'no-topics',
      'No visible topic fits personalData.topics.',
      'Check the patterns, and the right to describe them.',
    );
  if (!first) return null;
  const names = formatSome(failures.map(([topic]) => topic));
  return {
    ...first[1],
    message: `${plural(failures.length, 'topic')} could not be scanned (${names}). ${first[1].message}`,
  };
}

async function keepScanning(duty: Duty, settings: Scans): Promise<void> {
  const { context, services, connection, signal } = duty;
  const { every, ...reach } = settings;
  const scope = shortDigest(reach);
  const noted = await attempt(() => Pass.parse(JSON.parse(duty.note)));
  let pass = noted.ok && noted.value.scope === scope ? noted.value : null;
  while (!signal.aborted) {
    const nowMs = Date.parse(context.now());
    // The distance either way, for a clock that was set back.
    const waitMs = pass?.after === null ? parseSpan(every) - Math.abs(nowMs - pass.startedAtMs) : 0;
    if (waitMs > 0) {
      await pause(Math.min(waitMs, LOOK_EVERY_MS), signal);
      continue;
    }
    if (!pass || pass.after === null) pass = { scope, startedAtMs: nowMs, after: '' };
    const all = await topicsIn(duty, settings);
    const left = all.filter((name) => name > (pass?.after ?? ''));
    const failures: [string, Problem][] = [];
    do {
      const topics = left.splice(0, TOPICS_AT_ONCE);
      const query = { cluster: connection.name, topics, records: settings.records };
      // With no topic named, a scan takes all.
      for await (const { coverage, unshared } of topics.length > 0
        ? scan(context, services.courier, query, signal)
        : []) {
        if (unshared) throw new ProblemError(unshared);
        if (coverage?.problem) failures.push([coverage.topic, coverage.problem]);
      }
      pass.after = left.length > 0 ? (topics.at(-1) ?? null) : null;
      await duty.saveNote(JSON.stringify(pass));
    } while (left.length > 0);
    duty.warn(LABEL, summarise(failures, all.length));
  }
}

export async function holdScans(station: Station, { personalData }: Duties): Promise<void> {
  if (personalData)
    await holdDuty(station, 'personal-data', LABEL, (duty) => keepScanning(duty, personalData));
}
