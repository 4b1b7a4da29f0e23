import type { Right } from '../../kafka/acl.ts';

export interface Topic {
  partitions: number;
  config?: Record<string, string | number>;
}

/** A record to write. An object becomes JSON, a string or a Buffer goes as it is, and null is a tombstone. */
export interface Output {
  topic: string;
  key: Buffer | string | null;
  value: object | string | null;
  headers?: Record<string, string>;
}

/** Records that an application makes up by itself. */
export interface Source {
  /** On average. */
  everyMs: number;
  make(now: Date): Output[];
}

export interface Reader {
  group: string;
  /** What each record of a topic leads to, given its parsed JSON. Tombstones are skipped. */
  on: Record<string, (value: never, now: Date) => Output[]>;
  members?: number;
  /** `consumer` is the protocol of KIP-848. */
  protocol?: 'classic' | 'consumer';
  /** Stays this far behind the newest records. */
  behindMinutes?: number;
  /** Joins once and leaves for good, so its group is Empty and its commits grow old. */
  abandoned?: boolean;
  /** Receives the records that `on` throws for. Without it they are dropped. */
  deadLetters?: { topic: string; framework: 'spring' | 'connect' };
}

/** Its ACLs follow from what it reads and writes. */
export interface Application {
  user: string;
  clientId: string;
  /** Topic names, or prefixes that end in `*`. */
  writes: string[];
  codec?: 'GZIP' | 'Snappy' | 'LZ4' | 'ZSTD';
  /** Commits its outputs and its offsets together, and now and then aborts and tries again. */
  transactionalId?: string;
  /** Written at the start of the history, to fill compacted topics. */
  snapshot?(now: Date): Output[];
  sources?: Source[];
  /** Runs only from now on. */
  noHistory?: boolean;
  reader?: Reader;
}

export type RightsByUser = Record<string, Right[]>;

export interface Quota {
  /** null is the default for all users; likewise for `clientId`. */
  user?: string | null;
  clientId?: string | null;
  limits: Partial<Record<'producer_byte_rate' | 'consumer_byte_rate' | 'request_percentage', number>>;
}
