import type { AtlasDestination } from '../../../shared/service/destinations/atlas.ts';
import type { HttpSettings } from '../../../shared/service/destinations/common.ts';
import { subjectOf } from '../audit/subject.ts';
import { httpCaller } from '../destinations/http.ts';
import type { Refusal, SenderKind } from '../destinations/sender.ts';
import { sourceNameOf } from '../evidence/observation.ts';
import { AtlasClient, type Transport } from './client.ts';
import { isAtlasSource } from './own-notes.ts';
import { EVERYTHING, pushToAtlas, reachOf, type Memory, type Reach } from './push.ts';
import { finish, startRun } from './run.ts';
import { Types } from './types.ts';

/** Those that Atlas explains with a code. */
const EXPLAINED = [400, 401, 403, 404, 409, 413, 419, 500];
/** All types are a large answer, and seldom change. */
const TYPES_FOR_MS = 300_000;

export function configuredTransport(settings: HttpSettings): Transport {
  const call = httpCaller('Atlas', settings);
  return (request, signal) => call({ ...request, accept: EXPLAINED }, signal);
}

export const atlasSender: SenderKind<AtlasDestination> = (
  settings,
  { context, connection: { name }, covers },
) => {
  const transport = configuredTransport(settings);
  const memory: Memory = new Map();
  let known: { types: Types; at: number } | undefined;
  let verifiedAt = -Infinity;

  async function push(reach: Reach, signal: AbortSignal): Promise<Refusal[]> {
    const client = new AtlasClient(transport, signal);
    const isFresh = known && !reach.verify && performance.now() - known.at < TYPES_FOR_MS;
    const read = (isFresh && known) || { types: await Types.read(client), at: performance.now() };
    // A failure may come from a type that has changed.
    known = undefined;
    const run = startRun({
      context,
      connection: subjectOf(context, name),
      client,
      types: read.types,
      scope: settings,
    });
    await finish(pushToAtlas(run, reach, { covers, memory }));
    const { changes, omitted, refused } = run.tally;
    if (refused.length === 0) known = read;
    const about = { workspace: name, destination: settings.name };
    if (changes.length > 0)
      context.serving?.log.debug({ ...about, changes: changes.length }, 'Pushed to Atlas');
    for (const { reason, count } of omitted) context.serving?.log.info({ ...about, count }, reason);
    return refused.map(({ entity, problem }) => ({ subject: entity, problem }));
  }

  return {
    batchSize: 2000,
    wants: ({ kind, source }) => kind !== 'other' && !isAtlasSource(sourceNameOf(source)),
    async send({ events, subjects }, signal) {
      // A dead letter that is replayed has a subject and no event.
      const verify = events.length === 0;
      const places = verify
        ? subjects.map((subject) => ({ subject, field: null }))
        : events.flatMap(({ subject, field }) => (subject === null ? [] : { subject, field }));
      return push({ ...reachOf(subjectOf(context, name).clusterId, places), verify }, signal);
    },
    mirror: {
      everyMs: settings.syncSeconds * 1000,
      async sync(signal) {
        const verify = performance.now() - verifiedAt >= settings.verifyMinutes * 60_000;
        const refused = await push({ ...EVERYTHING, verify }, signal);
        if (verify) verifiedAt = performance.now();
        return refused;
      },
    },
  };
};
