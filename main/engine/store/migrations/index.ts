import initial from './001-initial.sql?raw';
import payloads from './002-payloads.sql?raw';
import evidence from './003-evidence.sql?raw';
import apps from './003/apps.sql?raw';
import producers from './003/producers.sql?raw';
import requestLog from './003/requestLog.sql?raw';
import diagnosis from './003/diagnosis.sql?raw';
import audit from './003/audit.sql?raw';
import endpoints from './003/endpoints.sql?raw';
import documents from './003/documents.sql?raw';

/** A database at version N has had the first N applied. A released migration never changes. */
export const MIGRATIONS = [
  initial,
  payloads,
  [evidence, apps, producers, requestLog, diagnosis, audit, endpoints, documents].join('\n'),
];
