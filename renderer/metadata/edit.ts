import type { Entity } from '../../shared/contract/common.ts';
import type { Change, EditResult } from '../../shared/contract/governance.ts';
import { copiesRemain } from '../../shared/wording/edit-warnings.ts';
import { tagOf } from '../../shared/metadata/fields.ts';
import { plural } from '../../shared/format.ts';
import type { Reply } from '../../shared/problem.ts';
import { api } from '../api/client.ts';
import { showProblem, showToast } from '../ui/Toasts.tsx';
import { fieldLabel } from './wording.ts';

const OUTCOMES = {
  published: { tone: 'ok', detail: 'Published to the governance topic.' },
  queued: { tone: 'warning', detail: 'Saved here, and queued until the broker answers.' },
  local: { tone: 'neutral', detail: 'Saved here.' },
  blocked: { tone: 'danger', detail: 'Saved here, but not published.' },
} as const;

/** Says where an edit ended up. Returns whether it was saved. */
export function report(reply: Reply<EditResult>, title: string, undo?: (events: string[]) => void): boolean {
  if (!reply.ok) {
    showProblem(reply.problem);
    return false;
  }
  const { state, problem, events } = reply.value;
  const { tone, detail } = OUTCOMES[state];
  if (events.length === 0 && state === 'published')
    showToast({ tone: 'neutral', title: 'Nothing to change' });
  else {
    showToast({
      tone,
      title,
      // A blocked edit's cure is a long command, which Governance has the room for.
      detail: [
        detail,
        problem?.message,
        state === 'local' && problem?.remedy,
        state === 'blocked' && 'Governance has the cure.',
      ]
        .filter(Boolean)
        .join(' '),
      action: undo && events.length > 0 ? { label: 'Undo', run: () => undo(events) } : undefined,
    });
  }
  return true;
}

export async function undoDecisions(decisions: string[], cluster?: string): Promise<void> {
  report(await api.call('metadata.undo', { cluster, decision: decisions }), 'Undone');
}

export async function eraseDecision(
  cluster: string,
  decision: string,
  everywhere: boolean,
): Promise<boolean> {
  const reply = await api.call('metadata.erase', { cluster, decision, everywhere });
  const remain = reply.ok && copiesRemain(reply.value.copies);
  if (remain) showProblem(remain);
  return report(reply, 'Erased');
}

function summary({ field, value }: Change, target: string): string {
  const tag = tagOf(field);
  if (tag !== null) return value ? `Tagged ${target} with ${tag}` : `Removed ${tag} from ${target}`;
  return `${fieldLabel(field)} of ${target} ${value === null ? 'cleared' : 'set'}`;
}

/** The screens show the edit as soon as SQLite has it; the toast follows when the broker has answered. */
export async function edit(entities: Entity[], change: Change): Promise<boolean> {
  const targets = entities.map(({ cluster, id }) => ({ cluster, entity: id }));
  const [first] = entities;
  const target = entities.length === 1 && first ? first.name : plural(entities.length, first?.kind ?? 'item');
  const cluster = entities.every((each) => each.cluster === first?.cluster) ? first?.cluster : undefined;
  const reply = await api.call('metadata.edit', { targets, changes: [change] });
  return report(reply, summary(change, target), (events) => void undoDecisions(events, cluster));
}
