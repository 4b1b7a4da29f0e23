import { isDeepStrictEqual } from 'node:util';
import { encodeName } from '../../../shared/ids.ts';
import { ProblemError } from '../../../shared/problem.ts';
import type { Services } from '../capability.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { MAX_RECORD_BYTES } from '../governance/events.ts';
import { openTopic } from '../governance/outbox.ts';
import { withAclCommand } from '../governance/topic.ts';
import { STATUS_TYPE, type Stored } from './status.ts';

export interface Posting {
  key: Buffer | string;
  value: string | null;
}

export function eventOf(context: Context, id: string, type: string, subject: string, data: unknown): Posting {
  const source = `headwater://service/${encodeName(context.serving?.instance ?? '')}`;
  const event = { specversion: '1.0', id, source, time: context.now(), type, subject, data };
  return { key: id, value: JSON.stringify(event) };
}

export const statusOf = (context: Context, id: string, data: unknown): Posting =>
  eventOf(context, id, STATUS_TYPE, id.replace('/', '://'), data);

export const tombstonesOf = (stored: Pick<Stored<unknown>, 'key'>[]): Posting[] =>
  stored.flatMap(({ key }) => (key ? { key, value: null } : []));

/** What turns the known statuses into the wanted ones. `keep` may leave one as it is. */
export function differences<Data>(
  context: Context,
  known: Stored<Data>[],
  wanted: Map<string, Data>,
  keep: (before: Stored<Data>, now: Data | undefined) => boolean = () => false,
): Posting[] {
  const byId = new Map(known.map((each) => [each.id, each]));
  const news = [...wanted].filter(([id, data]) => {
    const before = byId.get(id);
    return !before || !(isDeepStrictEqual(before.data, data) || keep(before, data));
  });
  return [
    ...news.map(([id, data]) => statusOf(context, id, data)),
    ...tombstonesOf(known.filter((each) => !wanted.has(each.id) && !keep(each, undefined))),
  ];
}

function inBatches(postings: Posting[]): Posting[][] {
  const batches: Posting[][] = [];
  let bytes = Infinity;
  for (const posting of postings) {
    const size = Buffer.byteLength(posting.value ?? '') + 200;
    if ((bytes += size) > MAX_RECORD_BYTES) {
      batches.push([]);
      bytes = size;
    }
    batches.at(-1)?.push(posting);
  }
  return batches;
}

/** Writes to the governance topic as `write` pleases. A denial gets the command that cures it. */
export async function withTopic(
  context: Context,
  { intake }: Services,
  { name }: Connection,
  write: (send: Awaited<ReturnType<typeof openTopic>>) => Promise<void>,
): Promise<void> {
  const { channel } = await intake.reach(name);
  try {
    await write(await openTopic(context, channel));
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    throw new ProblemError(withAclCommand(error.problem, channel, ['Read', 'Write']));
  }
}

/** Returns once Kafka has them, in order, and the cache has read them back. */
export async function post(
  context: Context,
  services: Services,
  connection: Connection,
  postings: Posting[],
) {
  if (postings.length === 0) return;
  await withTopic(context, services, connection, async (send) => {
    for (const batch of inBatches(postings)) await send(batch);
  });
  await services.intake.catchUp(connection.name);
}
