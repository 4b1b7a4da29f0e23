import initial from './001-initial.sql?raw';
import schemas from './002-schemas.sql?raw';
import decoding from './003-decoding.sql?raw';
import queries from './004-queries.sql?raw';
import activity from './005-activity.sql?raw';

/** A database at version N has had the first N applied. A released migration never changes. */
export const MIGRATIONS = [initial, [schemas, decoding, queries, activity].join('\n')];
