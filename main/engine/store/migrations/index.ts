import initial from './001-initial.sql?raw';
import payloads from './002-payloads.sql?raw';
import evidence from './003-evidence.sql?raw';
import operations from './004-operations.sql?raw';
import stewardship from './005-stewardship.sql?raw';
import intake from './006/intake.sql?raw';
import inbound from './006/inbound.sql?raw';
import destinations from './006/destinations.sql?raw';
import atlas from './006/atlas.sql?raw';
import ranger from './006/ranger.sql?raw';
import duties from './006/duties.sql?raw';
import flink from './006/flink.sql?raw';

const service = [intake, inbound, destinations, atlas, ranger, duties, flink].join('\n');

/** A database at version N has had the first N applied. A released migration never changes. */
export const MIGRATIONS = [initial, payloads, evidence, operations, stewardship, service];
