import { hash, randomBytes } from 'node:crypto';
import { z } from 'zod';
import { Role, type Token } from '../../../shared/contract/tokens.ts';
import { tokenSource } from '../../../shared/tokens.ts';
import type { Connection } from '../clusters/connections.ts';

const Instant = z.iso.datetime({ offset: true }).transform((time) => new Date(time).toISOString());

/** A workspace. Until its cluster has told its id, the addresses stand for it. */
const Home = z.object({
  topic: z.string(),
  clusterId: z.string().nullable(),
  bootstrap: z.array(z.string()).optional(),
});
type Home = z.infer<typeof Home>;

const TokenRecord = z.object({
  name: z.string(),
  sha256: z.string().regex(/^[0-9a-f]{64}$/),
  role: Role,
  barredTags: z.array(z.string()),
  workspace: Home,
  /** Preferred among the workspace's connections. It grants nothing. */
  connection: z.string(),
  createdBy: z.string(),
  createdAt: Instant,
  expiresAt: Instant.nullable(),
  revokedAt: Instant.nullable(),
});
export type TokenRecord = z.infer<typeof TokenRecord>;

export const TokenFile = z.object({ version: z.literal(1), tokens: z.array(TokenRecord) });
export type TokenFile = z.infer<typeof TokenFile>;

export const newSecret = (): string => `hwt_${randomBytes(32).toString('hex')}`;

/** With 256 random bits there is nothing to guess, so a slow hash would only slow each request. */
export const digestOf = (secret: string): string => hash('sha256', secret);

const hostOf = (connection: Connection, all: Connection[]): Connection =>
  all.find(({ name }) => name === connection.governanceCluster) ?? connection;

export function homeOf(connection: Connection, all: Connection[]): Home {
  const { clusterId, bootstrap } = hostOf(connection, all);
  return { topic: connection.governanceTopic, clusterId, ...(clusterId === null && { bootstrap }) };
}

export function belongsTo({ workspace }: TokenRecord, connection: Connection, all: Connection[]): boolean {
  const host = hostOf(connection, all);
  if (workspace.topic !== connection.governanceTopic) return false;
  return workspace.clusterId === null
    ? workspace.bootstrap?.join() === host.bootstrap.join()
    : workspace.clusterId === host.clusterId;
}

export function connectionOf(record: TokenRecord, all: Connection[]): Connection | undefined {
  const members = all.filter((each) => belongsTo(record, each, all));
  return members.find(({ name }) => name === record.connection) ?? members[0];
}

/** Whether a connection that has not been reached yet may turn out to be the token's. */
export const mayYetBelong = ({ workspace }: TokenRecord, all: Connection[]): boolean =>
  all.some((each) => each.workspace === null && each.governanceTopic === workspace.topic);

export function stateOf({ revokedAt, expiresAt }: TokenRecord, now: string): Token['state'] {
  if (revokedAt !== null) return 'revoked';
  return expiresAt !== null && Date.parse(expiresAt) <= Date.parse(now) ? 'expired' : 'active';
}

export function toToken(record: TokenRecord, all: Connection[], now: string): Token {
  const { sha256, connection: preferred, workspace, ...shown } = record;
  const connection = connectionOf(record, all);
  const { topic, clusterId } = connection ? homeOf(connection, all) : workspace;
  return {
    ...shown,
    state: stateOf(record, now),
    source: tokenSource(record.name),
    workspace: { topic, clusterId },
    cluster: connection?.name ?? null,
  };
}
