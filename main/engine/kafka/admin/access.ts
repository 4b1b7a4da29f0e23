import { api as alterClientQuotasV0 } from '@kafka-codecs/apis/admin/alter-client-quotas-v0.js';
import {
  api as alterClientQuotasV1,
  type AlterClientQuotasRequestEntry,
} from '@kafka-codecs/apis/admin/alter-client-quotas-v1.js';
import { api as createAclsV1 } from '@kafka-codecs/apis/admin/create-acls-v1.js';
import { api as createAclsV3 } from '@kafka-codecs/apis/admin/create-acls-v3.js';
import { api as deleteAclsV1 } from '@kafka-codecs/apis/admin/delete-acls-v1.js';
import { api as deleteAclsV3 } from '@kafka-codecs/apis/admin/delete-acls-v3.js';
import type { Rule } from '../../../../shared/contract/access.ts';
import type { QuotaEntity } from '../../../../shared/contract/changes.ts';
import { QUOTA_PARTS, toWireAcl } from '../access.ts';
import { defineRequest } from '../bridge.ts';
import type { KafkaClient } from '../client.ts';
import { assertAccepted } from './answers.ts';

const CreateAcls = defineRequest('CreateAcls', 'writes', createAclsV3, createAclsV1);
const DeleteAcls = defineRequest('DeleteAcls', 'writes', deleteAclsV3, deleteAclsV1);
const AlterClientQuotas = defineRequest(
  'AlterClientQuotas',
  'writes',
  alterClientQuotasV1,
  alterClientQuotasV0,
);

export async function createAcls(client: KafkaClient, acls: Rule[]): Promise<void> {
  if (acls.length === 0) return;
  const { results } = await client.send('any', CreateAcls, acls.map(toWireAcl));
  assertAccepted(results, { action: 'create ACLs', right: 'ALTER on the cluster' });
}

/** Each filter has every part, so it matches one ACL at most. */
export async function deleteAcls(client: KafkaClient, acls: Rule[]): Promise<void> {
  if (acls.length === 0) return;
  const { filterResults } = await client.send('any', DeleteAcls, acls.map(toWireAcl));
  assertAccepted(
    filterResults.flatMap((each) => [each, ...each.matchingAcls]),
    { action: 'delete ACLs', right: 'ALTER on the cluster' },
  );
}

export async function alterQuota(
  client: KafkaClient,
  entity: QuotaEntity,
  values: Record<string, number | null>,
  validateOnly: boolean,
): Promise<void> {
  const entry = {
    entities: Object.entries(QUOTA_PARTS).flatMap(([entityType, part]) => {
      const isDefault = entity.defaults.includes(part);
      return isDefault || entity[part] !== null
        ? { entityType, entityName: isDefault ? null : entity[part] }
        : [];
    }),
    ops: Object.entries(values).map(([key, value]) => ({ key, value: value ?? 0, remove: value === null })),
  } as AlterClientQuotasRequestEntry;
  const { entries } = await client.send('any', AlterClientQuotas, [entry], validateOnly);
  assertAccepted(entries, { action: 'change the quota', right: 'ALTER_CONFIGS on the cluster' });
}
