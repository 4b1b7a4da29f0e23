import { parseId } from '../../../../../shared/ids.ts';
import { claimIndex, soleApp } from '../../../apps/claims.ts';
import { contactOf, loadApps } from '../../../apps/load.ts';
import { toMetadata } from '../../../catalog/entities.ts';
import { entityOf } from '../../filter.ts';
import type { SenderScope } from '../../sender.ts';

/** Who answers for an entity, as the catalog has it now. For one batch. */
export function ownerBook({ context: { store }, connection, workspace }: SenderScope) {
  let claimants: ReturnType<typeof claimIndex> | undefined;
  const metadataOf = (id: string) =>
    toMetadata(
      store.get<{ metadata: string }>(
        'SELECT metadata FROM annotations WHERE workspace = @workspace AND subject = @id',
        { workspace, id: entityOf(id) },
      )?.metadata ?? null,
    );

  return {
    /** A field has its dataset's owner, and a group with none its application's. */
    ownerOf(id: string): string | null {
      const { owner } = metadataOf(id);
      const { kind, name = '' } = parseId(id) ?? {};
      if (owner !== null || kind !== 'group') return owner;
      claimants ??= claimIndex(loadApps(store, connection));
      return soleApp(claimants('group', name))?.owner ?? null;
    },
    notesOn(owner: string | null): string[] {
      if (owner === null) return ['No owner is known'];
      const { chat, mail, onCall } = contactOf(store, workspace, owner);
      const notes = [
        `Owner: ${owner}`,
        chat && `Chat: ${chat}`,
        mail && `Mail: ${mail}`,
        onCall && `On call: ${onCall}`,
      ];
      return notes.filter((note) => note !== null);
    },
  };
}

export type OwnerBook = ReturnType<typeof ownerBook>;
