import { ClusterSettings, Security, type Changes, type Cluster } from '../../../shared/contract/clusters.ts';
import { shellWord } from '../../../shared/format.ts';
import { fail, problem, ProblemError, type Problem } from '../../../shared/problem.ts';
import { parseAddress } from '../kafka/address.ts';
import { KafkaClient, type ClientOptions } from '../kafka/client.ts';
import type { Store } from '../store/store.ts';
import { resolveCredentials } from './credentials.ts';
import { Refusals } from './login/refusals.ts';
import { hashOfSecretFiles } from './login/secret-files.ts';
import { Vault } from './secrets/vault.ts';
import { closeTunnels } from './tunnel/tunnels.ts';
import { Unlocks } from './unlocks.ts';

/** A saved connection, with the keys that other tables refer to it by. */
export interface Connection extends Cluster {
  key: number;
  /** Null until the cluster that holds its governance topic has been reached once. */
  workspace: number | null;
}

interface Row {
  id: number;
  name: string;
  settings: string;
  cluster_id: string | null;
  governance_cluster: string | null;
  workspace: number | null;
  recording: number;
}

type Settings = Omit<ClusterSettings, 'name' | 'governanceCluster'>;

function parseSettings(json: string): Settings {
  const settings = JSON.parse(json) as Settings;
  // Parsing fills in the layers that were added since the row was written.
  return { ...settings, security: Security.parse(settings.security) };
}

function toConnection(row: Row, settings: Settings, vault: Vault): Connection {
  return {
    name: row.name,
    ...settings,
    governanceCluster: row.governance_cluster,
    clusterId: row.cluster_id,
    recording: row.recording === 1,
    missingSecrets: vault.missing(settings.security),
    key: row.id,
    workspace: row.workspace,
  };
}

export const withChanges = (settings: Partial<ClusterSettings>, changes: Changes): ClusterSettings =>
  ClusterSettings.parse({
    ...settings,
    ...(changes.registryUrl !== undefined && { registryFallbacks: undefined }),
    ...Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined)),
  });

export const clusterChanged = ({ name, clusterId }: Cluster, found: string): Problem =>
  problem(
    'cluster-changed',
    `The address of ${name} now leads to another cluster (${found}, not ${clusterId}).`,
    `Nothing is read from it or written to it. Check your VPN or port-forward. If the cluster was replaced, use the new one: headwater cluster adopt ${shellWord(name)}`,
  );

export function assertLive(connection: Cluster): void {
  if (connection.recording) {
    fail(
      'recording',
      `${connection.name} is a recording, with no broker behind it.`,
      'Connect to a real cluster, or install Java 17 and run the demo again.',
    );
  }
}

export const toCluster = ({ key, workspace, ...cluster }: Connection): Cluster => cluster;

/** The saved connections and their clients. Always read from SQLite, since another process may edit them. */
export class Connections {
  readonly vault: Vault;
  readonly unlocks = new Unlocks();
  readonly refusals = new Refusals();
  readonly #store: Store;
  readonly #parsed = new Map<number, { json: string; settings: Settings }>();
  readonly #shared = new Map<number, { client: KafkaClient; settings: string }>();

  constructor(store: Store, vault = new Vault()) {
    this.vault = vault;
    this.#store = store;
  }

  list(): Connection[] {
    return this.#store
      .all<Row>(
        `SELECT c.*, host.name AS governance_cluster FROM connections c
         LEFT JOIN connections host ON host.id = c.governance_connection ORDER BY c.id`,
      )
      .map((row) => {
        let parsed = this.#parsed.get(row.id);
        if (parsed?.json !== row.settings)
          this.#parsed.set(row.id, (parsed = { json: row.settings, settings: parseSettings(row.settings) }));
        return toConnection(row, parsed.settings, this.vault);
      });
  }

  byKey(key: number): Connection | undefined {
    return this.list().find((connection) => connection.key === key);
  }

  /** The named connection, or all of them. */
  select(name: string | undefined): Connection[] {
    return name === undefined ? this.list() : [this.choose(name)];
  }

  /** The named connection, or the only one. */
  choose(name: string | undefined): Connection {
    const all = this.list();
    const found = name === undefined && all.length === 1 ? all[0] : all.find((each) => each.name === name);
    if (found) return found;
    if (all.length === 0) {
      fail(
        'no-cluster',
        'No cluster is connected yet.',
        'Add one: headwater cluster add NAME --bootstrap HOST:PORT',
      );
    }
    const names = all.map((each) => each.name).join(', ');
    if (name === undefined)
      fail('which-cluster', 'There is more than one cluster.', `Choose with --cluster: ${names}.`);
    fail('unknown-cluster', `There is no cluster named ${name}.`, `Use one of: ${names}.`);
  }

  /** The connection through which this one's governance topic is reached. */
  governanceHost(connection: Connection): Connection {
    return connection.governanceCluster === null ? connection : this.choose(connection.governanceCluster);
  }

  /** Inserts, or with a key replaces. Returns the saved connection. */
  save({ name, governanceCluster, ...settings }: ClusterSettings, key: number | null = null): Connection {
    return this.#store.transaction(() => {
      if (this.list().some((other) => other.name === name && other.key !== key)) {
        fail(
          'name-taken',
          `There is already a cluster named ${name}.`,
          'Choose another name, or remove that one.',
        );
      }
      const host = governanceCluster === name ? null : this.#checkedHost(governanceCluster, key);
      this.#store.run(
        `INSERT INTO connections (id, name, settings, governance_connection) VALUES (@key, @name, @settings, @host)
         ON CONFLICT (id) DO UPDATE SET name = @name, settings = @settings, governance_connection = @host`,
        { key, name, settings: JSON.stringify(settings), host: host?.key ?? null },
      );
      this.#assignWorkspaces();
      return this.choose(name);
    });
  }

  /** Drops the connection and its cache. What people wrote stays, for when the cluster is added again. */
  remove({ key, name }: Connection): void {
    const guests = this.guestsOf(key);
    if (guests.length > 0) {
      fail(
        'cluster-in-use',
        `${name} holds the governance topic of ${guests.join(', ')}.`,
        'Move their governance topic to another cluster, or remove them first.',
      );
    }
    this.#store.run('DELETE FROM connections WHERE id = @key', { key });
    this.#shared.get(key)?.client.close();
    this.#shared.delete(key);
  }

  /**
   * Puts a connection to another cluster in this one's place. It has a new key, so that no plan, approval or read
   * that was meant for the old cluster carries over. `carry` moves what should, before the rest is dropped.
   */
  replace(old: Connection, clusterId: string, carry: (key: number) => void): Connection {
    const store = this.#store;
    return store.transaction(() => {
      // No connection can be given this name.
      store.run("UPDATE connections SET name = '' WHERE id = @old", { old: old.key });
      const key = store.count(
        `INSERT INTO connections (name, settings, cluster_id, governance_connection)
         SELECT @name, settings, @clusterId, governance_connection FROM connections WHERE id = @old RETURNING id`,
        { name: old.name, clusterId, old: old.key },
      );
      store.run('UPDATE connections SET governance_connection = @key WHERE governance_connection = @old', {
        key,
        old: old.key,
      });
      carry(key);
      this.remove(old);
      this.#assignWorkspaces();
      return this.choose(old.name);
    });
  }

  /** The client for short requests, shared by all callers. Do not close it. */
  client(connection: Connection): KafkaClient {
    const settings = JSON.stringify([connection.bootstrap, connection.security, connection.mode]);
    const existing = this.#shared.get(connection.key);
    if (existing?.settings === settings) return existing.client;
    existing?.client.close();
    const client = this.openClient(connection);
    this.#shared.set(connection.key, { client, settings });
    return client;
  }

  /** A client with sockets of its own, for long polls and for work that closing must stop. */
  openClient(connection: Connection): KafkaClient {
    return new KafkaClient(this.clientOptions(connection));
  }

  clientOptions(connection: Connection): Required<ClientOptions> {
    assertLive(connection);
    return {
      bootstrap: connection.bootstrap.map(parseAddress),
      credentials: async (address) => {
        const credentials = await resolveCredentials(connection, this.vault);
        const secrets = credentials.sasl ?? (await hashOfSecretFiles(connection.security, this.vault));
        this.refusals.admit(connection.key, address, [connection.security, secrets]);
        return credentials;
      },
      readOnly: connection.mode === 'read-only',
      onClusterId: (clusterId) => this.#pin(connection, clusterId),
      onLoginRefused: (refusal) => this.refusals.note(connection.key, refusal),
    };
  }

  /** Drops the shared sockets and the tunnels. Reads that are under way go on over new ones. */
  redial(): void {
    for (const { client } of this.#shared.values()) client.redial();
    closeTunnels(this.vault);
  }

  closeClients(): void {
    for (const { client } of this.#shared.values()) client.close();
    this.#shared.clear();
    closeTunnels(this.vault);
  }

  /** The connections whose governance topic this one holds. */
  guestsOf(key: number | null): string[] {
    return this.#store
      .all<{ name: string }>('SELECT name FROM connections WHERE governance_connection = @key', { key })
      .map(({ name }) => name);
  }

  /** Null for the connection's own cluster. A host keeps its own topic at home, so there are no chains. */
  #checkedHost(name: string | null, key: number | null): Connection | null {
    if (name === null) return null;
    const host = this.list().find((each) => each.name === name);
    if (!host) {
      fail(
        'unknown-cluster',
        `There is no cluster named ${name} to hold the governance topic.`,
        'Add that cluster first, or leave the topic on this one.',
      );
    }
    if (host.key === key) return null;
    if (host.governanceCluster !== null) {
      fail(
        'governance-chain',
        `${name} keeps its own governance topic on ${host.governanceCluster}.`,
        `Name ${host.governanceCluster} as the governance cluster.`,
      );
    }
    const guests = this.guestsOf(key).join(', ');
    if (guests) {
      fail(
        'governance-chain',
        `This cluster holds the governance topic of ${guests}, so its own must stay on it too.`,
        `Move the governance topic of ${guests} first.`,
      );
    }
    return host;
  }

  /** The first contact fixes which cluster a connection means, so that a reused address cannot mix two. */
  #pin(opened: Connection, clusterId: string): void {
    const { key } = opened;
    // Work that outlives its connection still means that connection's cluster.
    const connection = opened.clusterId === null ? this.byKey(key) : opened;
    if (!connection)
      fail('unknown-cluster', `${opened.name} was removed or replaced meanwhile.`, 'Start again.');
    if (connection.clusterId === clusterId) return;
    if (connection.clusterId !== null) throw new ProblemError(clusterChanged(connection, clusterId));
    this.#store.transaction(() => {
      this.#store.run('UPDATE connections SET cluster_id = @clusterId WHERE id = @key', { key, clusterId });
      this.#assignWorkspaces();
    });
  }

  #assignWorkspaces(): void {
    for (const connection of this.list()) {
      const place = {
        clusterId: this.governanceHost(connection).clusterId,
        topic: connection.governanceTopic,
      };
      if (place.clusterId !== null) {
        this.#store.run(
          'INSERT OR IGNORE INTO workspaces (cluster_id, topic) VALUES (@clusterId, @topic)',
          place,
        );
      }
      this.#store.run(
        `UPDATE connections SET workspace = (SELECT id FROM workspaces WHERE cluster_id = @clusterId AND topic = @topic)
         WHERE id = @key`,
        { ...place, key: connection.key },
      );
    }
  }
}
