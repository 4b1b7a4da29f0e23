/** The `producer` of the events that Headwater exports, by which it knows them when they come back. */
export const OPENLINEAGE_PRODUCER = 'urn:headwater:export';
