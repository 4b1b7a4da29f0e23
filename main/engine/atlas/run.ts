import type {
  AtlasChange,
  AtlasOmission,
  AtlasProgress,
  AtlasReport,
  AtlasScope,
} from '../../../shared/contract/atlas.ts';
import { fail } from '../../../shared/problem.ts';
import type { Subject } from '../audit/subject.ts';
import type { Context } from '../context.ts';
import { fitsGlob } from '../glob.ts';
import type { AtlasClient } from './client.ts';
import { digest } from './names.ts';
import type { Types } from './types.ts';

/** Gathers a report. */
export class Tally {
  readonly changes: AtlasChange[] = [];
  readonly refused: AtlasReport['refused'] = [];
  unchanged = 0;
  readonly #omitted = new Map<string, Set<string>>();

  omit(reason: string, name: string): void {
    this.#omitted.set(reason, (this.#omitted.get(reason) ?? new Set<string>()).add(name));
  }

  get omitted(): AtlasOmission[] {
    return [...this.#omitted].map(([reason, names]) => ({
      reason,
      count: names.size,
      names: [...names].sort(),
    }));
  }

  report(direction: AtlasReport['direction'], dryRun: boolean): AtlasReport {
    const { changes, unchanged, omitted, refused } = this;
    return { direction, dryRun, changes, unchanged, omitted, refused, unshared: null };
  }
}

/** One push or import between a cluster and an Atlas. */
export interface Run {
  context: Context;
  connection: Subject;
  client: AtlasClient;
  types: Types;
  scope: AtlasScope;
  tally: Tally;
  /** Signs the marks on entities: it stands for this cluster in this workspace. */
  signer: string;
  /** Signs those on terms, which a workspace's clusters share. */
  termSigner: string;
  /** Of Kafka's own topics, and Headwater's in any workspace. */
  ownPrefixes: string[];
}

export function startRun(parts: Omit<Run, 'tally' | 'signer' | 'termSigner' | 'ownPrefixes'>): Run {
  const { context, connection, types } = parts;
  if (!types.has('kafka_topic'))
    fail(
      'atlas-model',
      'This Atlas has no type kafka_topic.',
      'Load its Kafka and Avro models, from models/1000-Hadoop.',
    );
  const workspace = `${context.connections.governanceHost(connection).clusterId}/${connection.governanceTopic}`;
  return {
    ...parts,
    tally: new Tally(),
    signer: digest(`${workspace}/${connection.clusterId}`),
    termSigner: digest(workspace),
    ownPrefixes: [
      '__',
      '_headwater',
      ...context.connections.list().map((each) => `${each.governanceTopic}-`),
    ],
  };
}

export const isInScope = ({ scope: { topics }, ownPrefixes }: Run, topic: string): boolean =>
  !ownPrefixes.some((prefix) => `${topic}-`.startsWith(prefix)) &&
  (topics.length === 0 || topics.some((pattern) => fitsGlob(pattern, topic)));

export const qualified = ({ scope }: Pick<Run, 'scope'>, stem: string): string =>
  `${stem}@${scope.namespace}`;

export const progress = (step: string, done = 0, total: number | null = null): AtlasProgress => ({
  step,
  done,
  total,
  report: null,
});

/** For a caller that shows no progress. */
export async function finish<Result>(work: AsyncGenerator<AtlasProgress, Result>): Promise<Result> {
  for (;;) {
    const next = await work.next();
    if (next.done) return next.value;
  }
}
