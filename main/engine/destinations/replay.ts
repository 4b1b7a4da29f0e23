import { explain } from '../dispatcher.ts';
import { isBusy } from './delivery.ts';
import type { Letter } from './letters.ts';
import type { Queued } from './outgoing.ts';
import type { Outlet, Post } from './outlet.ts';
import { eventOf, successorsOf } from './references.ts';
import { toReason } from './reports.ts';

/**
 * Tries a dead letter once, so that it cannot hold up the events behind it. It throws if the destination is busy,
 * and the request then stands. Anyone may have written the letter, so its event must pass the filter like any other.
 */
export async function replay(
  { context, workspace, letters, sender, settings, signal, reporter }: Post,
  outlet: Outlet,
  letter: Letter,
  deliver: (event: Queued) => Promise<void>,
): Promise<void> {
  const { store } = context;
  const found = eventOf(store, workspace, letter);
  const event = found && outlet.admit(found);
  try {
    if (event) await outlet.send([event]);
    else if (sender.mirror && !letter.event && letter.subject !== null) await outlet.resend(letter.subject);
  } catch (error) {
    if (signal.aborted || isBusy(error)) throw error;
    const reason = toReason(explain(context, `destination ${settings.name}`, error));
    reporter.noteError(reason);
    const failure = { reason, attempts: letter.attempts + 1, failedAt: context.now(), replayAskedAt: null };
    return letters.put([{ ...letter, ...failure }]);
  }
  for (const successor of event ? successorsOf(store, workspace, event) : []) {
    const admitted = outlet.admit(successor);
    if (admitted) await deliver(admitted);
  }
  // A sender that named the subject as refused has had its letter written anew.
  await letters.settle(
    letters.of(settings.name).filter((each) => each.id === letter.id && each.replayAskedAt),
  );
}
