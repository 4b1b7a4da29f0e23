import type { LogEvent, Skip } from '../event.ts';
import { numberIn, numberOf, textOf, type Json } from './json.ts';

const RESOURCE_TYPES = new Map([
  ['topic', 'TOPIC'],
  ['consumergroup', 'GROUP'],
  ['cluster', 'CLUSTER'],
  ['transactionalid', 'TRANSACTIONAL_ID'],
  ['delegationtoken', 'DELEGATION_TOKEN'],
]);
const OPERATIONS = new Map([
  ['publish', 'WRITE'],
  ['consume', 'READ'],
  ['configure', 'ALTER'],
]);

export function rangerEvent(json: Json): LogEvent | Skip {
  const resourceType = RESOURCE_TYPES.get(textOf(json.resType).toLowerCase());
  if (!resourceType) return 'otherService';
  const [user, resource] = [textOf(json.reqUser), textOf(json.resource)];
  const access = (textOf(json.access) || textOf(json.action)).toLowerCase();
  const result = numberIn(json.result);
  if (!user || !resource || !access || (result !== 0 && result !== 1)) return 'cut';
  const operation = OPERATIONS.get(access) ?? access.toUpperCase();
  return {
    kind: 'ranger-audit',
    stamp: textOf(json.evtTime) || numberOf(json.evtTime),
    principal: `User:${user}`,
    host: textOf(json.cliIP) || null,
    id: textOf(json.id),
    service: textOf(json.repo),
    count: Math.max(1, Math.trunc(numberIn(json.event_count)) || 1),
    accesses: [{ operation, resourceType, resource, outcome: result === 1 ? 'allowed' : 'denied' }],
  };
}
