// Who pays for what: a topic for its storage and what is written to it, a reader for what it reads.
import type { Metadata } from '../../../../shared/contract/common.ts';
import type { ChargedBy } from '../../../../shared/contract/reports.ts';
import { kafkaId } from '../../../../shared/ids.ts';
import { tagKey } from '../../../../shared/metadata/sensitive.ts';
import { claimIndex, soleApp } from '../../apps/claims.ts';
import { loadApps } from '../../apps/load.ts';
import type { Subject } from '../../audit/subject.ts';
import type { Store } from '../../store/store.ts';
import { metadataLookup } from '../metadata.ts';
import type { Use } from '../usage/load.ts';
import type { Chargeable } from './allocate.ts';

export interface Line extends Chargeable {
  use: Use;
}

type Labels = Pick<Metadata, 'owner' | 'service' | 'tags'>;

export function linesOf(store: Store, connection: Subject, uses: Use[], by: ChargedBy): Line[] {
  const metadataOf = metadataLookup(store, connection);
  const claimants = claimIndex(loadApps(store, connection));
  const spellings = new Map<string, string>();

  function labelsOf({ topic, reader }: Use): Labels {
    if (reader === null) return metadataOf(kafkaId(connection.clusterId, 'topic', topic));
    const group = metadataOf(kafkaId(connection.clusterId, 'group', reader));
    const app = soleApp(claimants('group', reader));
    return {
      owner: group.owner ?? app?.owner ?? null,
      service: group.service ?? app?.service ?? app?.name ?? null,
      tags: [...group.tags, ...(app?.tags ?? [])],
    };
  }

  /** `PII` and `pii` are one tag. */
  function spelled(tag: string): string {
    const first = spellings.get(tagKey(tag)) ?? tag;
    spellings.set(tagKey(tag), first);
    return first;
  }

  return uses.map((use) => {
    const { owner, service, tags } = labelsOf(use);
    const names = { team: [owner], service: [service], tag: tags.map(spelled) }[by];
    const [bytes, records] = [Math.round(use.bytes), Math.round(use.records)];
    const isRead = use.reader !== null;
    return {
      use,
      payers: [...new Set(names)].filter((name) => name !== null),
      usage: {
        stored: use.stored ?? 0,
        meanStored: Math.round(use.meanStored),
        inBytes: isRead ? 0 : bytes,
        inRecords: isRead ? 0 : records,
        outBytes: isRead ? bytes : 0,
        outRecords: isRead ? records : 0,
      },
    };
  });
}
