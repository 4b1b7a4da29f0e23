import type { Output } from '../../../shared/contract/index.ts';
import type { UnusedTopic } from '../../../shared/contract/housekeeping.ts';
import { formatAge, formatDuration, formatSome } from '../../../shared/format.ts';
import { kafkaId, parseId } from '../../../shared/ids.ts';
import { problem, ProblemError } from '../../../shared/problem.ts';
import { DAY_MS } from '../../../shared/time.ts';
import type { Subject } from '../audit/subject.ts';
import type { Context } from '../context.ts';
import { readParts, summarize } from '../discovery/parts.ts';
import { topicUses } from '../discovery/use.ts';
import { listOffsets } from '../kafka/offsets.ts';
import { isCurrent, loadLandscape } from '../lineage/landscape.ts';
import { internalTest } from '../produce/internal.ts';

/** Whether each topic holds a record from after a time. One that could not be asked in full is left out, unless it does. */
async function writtenSince(
  { connections }: Context,
  connection: Subject,
  names: Set<string>,
  timeMs: number,
) {
  if (connection.recording) return { written: new Map<string, boolean>(), problems: [] };
  const client = connections.client(connection);
  const topics = (await client.metadata(null)).topics.filter(({ name }) => names.has(name));
  const { offsets, problems } = await listOffsets(client, topics, { timeMs });
  const answers = topics.flatMap(({ name, partitions }) => {
    const found = [...(offsets.get(name)?.values() ?? [])];
    const isWritten = found.some((offset) => offset >= 0n);
    return isWritten || found.length === partitions.length ? [[name, isWritten] as const] : [];
  });
  return { written: new Map(answers), problems };
}

export async function unusedTopics(
  context: Context,
  connection: Subject,
  days: number,
): Promise<Output<'topics.unused'>> {
  const { store } = context;
  const [groups] = readParts(store, connection.key, ['groups']);
  if (!groups?.syncedAt)
    throw new ProblemError(
      groups?.problem ??
        problem('not-synced', `The groups of ${connection.name} have not been read.`, 'Sync it first.'),
    );
  const nowMs = Date.parse(context.now());
  const [fromMs, span] = [nowMs - days * DAY_MS, formatDuration(days * DAY_MS)];
  const isRecent = (time: string | null) => time !== null && Date.parse(time) >= fromMs;
  const { uses, apps } = loadLandscape(context, [connection]);
  const edgesOn = Map.groupBy(uses.filter(isCurrent), ({ from, to, relation }) =>
    relation === 'writes' ? to : from,
  );
  const edgesOf = (name: string) => edgesOn.get(kafkaId(connection.clusterId, 'topic', name)) ?? [];
  // A commit stays for days after its group has gone, so of a group only movement counts. A log shows readers that have none.
  const isLoggedRead = (name: string) =>
    edgesOf(name).some(
      ({ relation, evidence }) =>
        relation === 'reads' &&
        evidence.some(
          ({ source, grade, lastSeen }) =>
            grade === 'observed' && !source.startsWith('group-') && isRecent(lastSeen),
        ),
    );
  const isInternal = internalTest(context);
  const unread = topicUses(store, connection).filter(
    ({ name, internal, readAt }) =>
      !internal && !isInternal(name) && !isRecent(readAt) && !isLoggedRead(name),
  );
  const { written, problems } = await writtenSince(
    context,
    connection,
    new Set(unread.map(({ name }) => name)),
    Math.max(0, Math.round(fromMs)),
  );

  const topics = unread.flatMap(
    ({ name, owner, partitions, sizeBytes, records, since, writtenAt }): UnusedTopic | [] => {
      const isWritten = isRecent(writtenAt) || (written.get(name) ?? (records === 0 ? false : null));
      if (isWritten === null) return [];
      const actors = edgesOf(name).map(({ from, to, relation, evidence }) => ({
        id: relation === 'writes' ? from : to,
        evidence,
      }));
      const committers = actors
        .filter(({ evidence }) =>
          evidence.some(({ source, current }) => current && source === 'group-commit'),
        )
        .map(({ id }) => parseId(id)?.name ?? id);
      // A batch job commits now and then, so a topic with new records and a stopped group needs the whole span of watching.
      if (isWritten && committers.length > 0 && (since === null || isRecent(since))) return [];
      const writing = isWritten
        ? `It was written in the last ${span}`
        : records === 0
          ? 'It holds no record'
          : `It holds no record from the last ${span}`;
      const reading =
        committers.length > 0
          ? `${formatSome(committers)} has offsets on it, which have not moved since watching began, ${since ? formatAge(since, nowMs) : 'just now'}`
          : groups.problem
            ? 'of the groups that could be described, none reads it'
            : 'no group reads it';
      const declaredBy = actors.flatMap(({ id, evidence }) =>
        evidence.some(({ grade, current }) => current && grade === 'declared')
          ? (apps.get(id)?.name ?? [])
          : [],
      );
      return {
        cluster: connection.name,
        name,
        state: isWritten ? 'unread' : 'idle',
        evidence: `${writing}, and ${reading}.`,
        owner,
        partitions,
        sizeBytes,
        declaredBy: [...new Set(declaredBy)],
      };
    },
  );
  return {
    topics: topics.sort(
      (a, b) => a.state.localeCompare(b.state) || (b.sizeBytes ?? -1) - (a.sizeBytes ?? -1),
    ),
    problems: [groups.problem, summarize(problems)].filter((each) => each !== null),
  };
}
