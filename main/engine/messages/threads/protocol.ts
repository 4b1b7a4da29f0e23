import type { MessagePort } from 'node:worker_threads';
import type { Problem } from '../../../../shared/problem.ts';
import type { Address } from '../../kafka/address.ts';
import type { Bearer } from '../../kafka/bearer.ts';
import type { Refusal } from '../../kafka/client.ts';
import type { Credentials } from '../../kafka/link.ts';
import type { Entrance } from '../../kafka/route.ts';
import type { SchemaBundle, SchemaRef } from '../../registry/types.ts';
import type { Job, Portion } from '../job.ts';

/** Secrets, SQLite and the registry stay on the engine's thread. A scanner asks for these. */
export interface Questions {
  /** Says of each function that stays behind whether there is one. */
  credentials(
    address: string,
  ): Promise<Omit<Credentials, 'tls' | 'bearer' | 'route'> & Record<'bearer' | 'route', boolean>>;
  bearer(): Promise<Bearer>;
  route(address: Address): Promise<Entrance>;
  /** Throws if the connection is pinned to another cluster. */
  checkCluster(clusterId: string): Promise<void>;
  noteRefusal(refusal: Refusal): Promise<void>;
  findSchema(ref: SchemaRef): Promise<SchemaBundle>;
}

export interface ThreadData {
  /** Carries the reply to each question. */
  replies: MessagePort;
  /** Its one number turns from 0 to 1 when a reply is there. */
  replied: Int32Array<SharedArrayBuffer>;
  compileCache: string | undefined;
}

export interface Cluster {
  bootstrap: Address[];
  /** The same for jobs that can use each other's sockets. */
  identity: string;
}

export type ToThread =
  { type: 'run'; job: Job; cluster: Cluster } | { type: 'more' } | { type: 'stop' } | { type: 'redial' };

export type FromThread =
  /** With a port, the reply goes there. Without one, the thread is blocked until it has the reply. */
  | { type: 'question'; name: keyof Questions; argument: unknown; port?: MessagePort }
  | { type: 'portion'; portion: Portion }
  /** The thread is free for another job. */
  | { type: 'ended'; problem: Problem | null };
