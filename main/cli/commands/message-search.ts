import type { Input } from '../../../shared/contract/index.ts';
import {
  charsOf,
  type SearchedTopic,
  type SearchUpdate,
  type TopicMessage,
} from '../../../shared/contract/messages.ts';
import { plural } from '../../../shared/format.ts';
import { sumOf } from '../../../shared/lists.ts';
import { jsonLine } from '../../../shared/payloads/message-json.ts';
import { Exit, type Session } from '../session.ts';
import { MessageTable } from './message-lines.ts';
import {
  describeProgress,
  EXIT_INTERRUPTED,
  untilInterrupted,
  warnOfUnsearched,
  writeLines,
} from './message-output.ts';

/** Matches wait for the end, to be printed by time. Past this many characters they are printed in runs. */
const MAX_HELD_CHARS = 32 * 1024 * 1024;
const MESSAGE_OVERHEAD_CHARS = 500;

const timeOf = ({ timestampMs }: TopicMessage) => Number(timestampMs ?? Number.MAX_VALUE);
const inTimeOrder = (a: TopicMessage, b: TopicMessage) =>
  timeOf(a) - timeOf(b) || a.topic.localeCompare(b.topic) || a.partition - b.partition;

/** `messages` over several topics: one timeline. */
export async function printSearch(
  { engine, out }: Session,
  query: Input<'messages.search'>,
): Promise<number> {
  const table = new MessageTable();
  const topics = new Map<string, SearchedTopic>();
  let held: TopicMessage[] = [];
  let heldChars = 0;
  let runs = 0;

  const status = await untilInterrupted(out, async (signal) => {
    let latest: SearchUpdate['status'] | undefined;
    async function flush() {
      const sorted = held.sort(inTimeOrder);
      [held, heldChars] = [[], 0];
      out.progress(null);
      await writeLines(out.json ? sorted.map(jsonLine) : table.lines(sorted), signal);
      for (const note of table.notes(sorted)) out.note(note);
    }
    for await (const update of engine.stream('messages.search', query, signal)) {
      if (update.status.waiting && !latest?.waiting) out.problem(update.status.waiting, 'warning');
      latest = update.status;
      for (const each of update.topics) topics.set(each.topic, each);
      held.push(...update.messages);
      heldChars += update.messages.reduce((sum, each) => sum + charsOf(each) + MESSAGE_OVERHEAD_CHARS, 0);
      if (heldChars > MAX_HELD_CHARS) {
        runs++;
        await flush();
      }
      out.progress(`${describeProgress(latest)}; ${latest.matched} found`);
    }
    await flush();
    if (latest?.phase === 'done' && query.countOnly) await writeLines([String(latest.matched)], signal);
    return latest;
  });
  if (status?.phase !== 'done') return EXIT_INTERRUPTED;

  const all = [...topics.values()];
  const incomplete = all.flatMap(({ topic, state, problem }) =>
    problem
      ? {
          ...problem,
          message: `${topic} was ${state === 'failed' ? 'not' : 'only partly'} searched. ${problem.message}`,
        }
      : [],
  );
  for (const problem of incomplete) out.problem(problem, 'warning');
  if (runs > 0) out.note('There were too many matches to hold, so they are in time order only within runs.');
  if (status.matched === 0 && !query.countOnly) {
    const searched = all.filter(({ state }) => state !== 'failed').length;
    out.note(`No match in ${plural(status.scannedRecords, 'record')} of ${plural(searched, 'topic')}.`);
  }
  if (query.contains || query.where) {
    warnOfUnsearched(out, {
      masked: all.flatMap(({ topic, masked }) => masked.map((path) => `${topic}#${path}`)),
      undecoded: sumOf(all, ({ undecoded }) => undecoded),
    });
  }
  return incomplete.length > 0 ? Exit.FAILED : Exit.DONE;
}
