/** What the engine measures as it works. Every meter also has the label `workspace`, a connection's name. */
export const METERS = {
  events_ingested_total: { kind: 'counter', labels: ['route'], help: 'Events that Kafka acknowledged' },
  propagation_seconds: {
    kind: 'histogram',
    labels: [],
    help: "From an event's append to this instance's cache",
  },
  governance_lag_records: { kind: 'gauge', labels: [], help: 'Records that are not yet in the cache' },
  destination_delivered_total: { kind: 'counter', labels: ['destination'], help: 'Events delivered' },
  destination_failures_total: { kind: 'counter', labels: ['destination'], help: 'Failed attempts' },
  destination_dead_letters_total: { kind: 'counter', labels: ['destination'], help: 'Events given up on' },
  destination_dead_letters_waiting: {
    kind: 'gauge',
    labels: ['destination'],
    help: 'Dead letters not yet replayed or dropped',
  },
  destination_lag_records: { kind: 'gauge', labels: ['destination'], help: 'Records not yet delivered' },
  destination_delay_seconds: {
    kind: 'histogram',
    labels: ['destination'],
    help: "From an event's append to its delivery",
  },
} as const;

export type MeterName = keyof typeof METERS;
export type MeterLabels<Name extends MeterName> = Record<
  'workspace' | (typeof METERS)[Name]['labels'][number],
  string
>;

/** Adds to a counter, sets a gauge or enters a sample. Null removes a gauge that is no longer known here. */
export type Measure = <Name extends MeterName>(
  name: Name,
  labels: MeterLabels<Name>,
  value: number | null,
) => void;
