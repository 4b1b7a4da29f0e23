import type { Runner } from '../../../shared/contract/apps.ts';
import { whyUnheard } from '../../../shared/wording/duty.ts';
import type { Duty } from './duty.ts';
import { wordFinder, type Reader } from './instances.ts';
import { differences, type Posting } from './post.ts';
import { asRead, readStatuses, shortDigest, statusId, type Said } from './status.ts';

/** An answer is sent when it changes. That the checks go on shows in the instance's announcements. */
export function healthPostings({ context, connection, speaker }: Duty, runners: Runner[]): Posting[] {
  const idOf = (url: string) => statusId('health', connection.clusterId, shortDigest(url));
  const wanted = new Map<string, Said<'health'>>();
  const unasked = new Set<string>();
  for (const { url, state, reason } of runners) {
    if (state === 'unchecked') unasked.add(idOf(url));
    else if (state !== 'not-allowed')
      wanted.set(
        idOf(url),
        asRead('health', { ...speaker, url, state, reason: reason.replace('this laptop', 'the service') }),
      );
  }
  const known = readStatuses(context.store, connection.workspace, 'health', connection.clusterId);
  // The last holder's word stays until there is a new one, and no longer counts meanwhile.
  return differences(
    context,
    known,
    wanted,
    (before, now) => !now && unasked.has(before.id) && before.data.instance !== speaker.instance,
  );
}

/** Fills in what the service says of the runners of which this laptop has no answer. It is only for showing. */
export function withServiceWord(
  reader: Reader,
  workspace: number | null,
  byApp: Map<string, Runner[]>,
): Map<string, Runner[]> {
  const statuses = byApp.size > 0 ? readStatuses(reader.store, workspace, 'health') : [];
  if (statuses.length === 0) return byApp;
  const wordOf = wordFinder(reader, workspace);
  const said = new Map(
    statuses
      .map(({ data }) => ({ ...data, service: wordOf(data) }))
      .sort((a, b) => Number(a.service.live) - Number(b.service.live))
      .map((each) => [each.url, each]),
  );
  function fill(runner: Runner): Runner {
    const theirs = said.get(runner.url);
    if (!theirs || (runner.state !== 'unchecked' && runner.state !== 'not-allowed')) return runner;
    const { service, state, reason } = theirs;
    return service.live
      ? { ...runner, service, state, reason: `The service says: ${reason}`, checkedAt: service.heardAt }
      : { ...runner, service, reason: `${whyUnheard(service, Date.parse(reader.now()))} ${runner.reason}` };
  }
  return new Map([...byApp].map(([app, runners]) => [app, runners.map(fill)]));
}
