import initial from './001-initial.sql?raw';
import payloads from './002-payloads.sql?raw';
import evidence from './003-evidence.sql?raw';
import operations from './004-operations.sql?raw';
import stewardship from './005-stewardship.sql?raw';
import service from './006-service.sql?raw';

/** A database at version N has had the first N applied. A released migration never changes. */
export const MIGRATIONS = [initial, payloads, evidence, operations, stewardship, service];
