// What the window and the CLI both say when a change did less than it seems to have.
import type { ClusterSettings } from '../contract/clusters.ts';
import { unpublishedIn, type WorkspaceStatus } from '../contract/governance.ts';
import { plural, shellWord } from '../format.ts';
import { problem, type Problem } from '../problem.ts';

type Place = Pick<ClusterSettings, 'governanceTopic' | 'governanceCluster'>;

/** Edits stay with the workspace that they were made in, so moving a connection to another hides the unsent ones. */
export function editsLeftBehind(status: WorkspaceStatus, before: Place, after: Place): Problem | null {
  const count = unpublishedIn(status);
  const moved =
    before.governanceTopic !== after.governanceTopic || before.governanceCluster !== after.governanceCluster;
  if (!moved || count === 0) return null;
  return problem(
    'edits-left-behind',
    `Kept for ${status.topic} on ${status.cluster}, and not sent to the new topic: ${plural(count, 'unpublished edit')}.`,
    'Make them again here, or change back to see and publish them.',
  );
}

/** `copies` are the ids of the edits that still hold an erased value. */
export function copiesRemain(copies: string[]): Problem | null {
  const [copy] = copies;
  if (copy === undefined) return null;
  return problem(
    'copies-remain',
    `The same value is still in ${plural(copies.length, 'other edit')}.`,
    `To erase it there too: headwater erase ${shellWord(copy)} --everywhere`,
  );
}
