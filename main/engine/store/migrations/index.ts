import initial from './001-initial.sql?raw';
import payloads from './002-payloads.sql?raw';
import evidence from './003-evidence.sql?raw';
import operations from './004-operations.sql?raw';
import stores from './005/stores.sql?raw';
import glossary from './005/glossary.sql?raw';
import pii from './005/pii.sql?raw';
import sensitivity from './005/sensitivity.sql?raw';
import reports from './005/reports.sql?raw';
import quality from './005/quality.sql?raw';
import policies from './005/policies.sql?raw';
import copies from './005/copies.sql?raw';
import personal from './005/personal.sql?raw';

const governing = [stores, glossary, pii, sensitivity, reports, quality, policies, copies, personal].join(
  '\n',
);

/** A database at version N has had the first N applied. A released migration never changes. */
export const MIGRATIONS = [initial, payloads, evidence, operations, governing];
