import { readFileSync } from 'node:fs';
import { release } from 'node:os';
import { join } from 'node:path';
import { version } from '../../../package.json';
import { Diagnostics, type diagnosticsMethods } from '../../../shared/contract/diagnostics.ts';
import { PARTS } from '../../../shared/contract/discovery.ts';
import type { Capability } from '../capability.ts';
import type { Connection } from '../clusters/connections.ts';
import { readParts } from '../discovery/parts.ts';
import { LOG_FILE } from '../log.ts';
import type { Store } from '../store/store.ts';

const MAX_ERRORS = 20;
const MAX_FRAMES = 8;

/** A folder's name may be the user's. A line that is no frame may be part of a message. */
function shortFrame(frame: string): string[] {
  const [, name = '', file] =
    /^at (?:async )?(?:([\w$.#<>]+) \()?(?:.*[/\\])?([\w.:-]+:\d+:\d+)\)?$/.exec(frame) ?? [];
  return file ? [`${name} ${file}`.trim()] : [];
}

function recentErrors(dataDir: string): Diagnostics['errors'] {
  let lines: string[] = [];
  try {
    lines = readFileSync(join(dataDir, LOG_FILE), 'utf8').trim().split('\n');
  } catch {
    // Nothing has gone wrong yet.
  }
  return lines.slice(-MAX_ERRORS).flatMap((line) => {
    try {
      const { frames, during, ...entry } = Diagnostics.shape.errors.element.parse(JSON.parse(line));
      // What follows the first word may name a topic or a destination.
      return {
        ...entry,
        during: /^[\w.-]*/.exec(during)?.[0] ?? '',
        frames: frames.flatMap(shortFrame).slice(0, MAX_FRAMES),
      };
    } catch {
      return [];
    }
  });
}

function describe(
  store: Store,
  { key, workspace, mode, security, registryUrl }: Connection,
): Diagnostics['connections'][number] {
  const kinds = store.all<{ kind: string; count: number }>(
    'SELECT kind, count(*) AS count FROM cache_entities WHERE connection = @key GROUP BY kind',
    { key },
  );
  return {
    mode,
    tls: security.tls?.verify ?? null,
    login: security.sasl?.mechanism ?? null,
    tunnel: Boolean(security.tunnel),
    registry: registryUrl !== null,
    brokers: store.count('SELECT count(*) FROM cache_brokers WHERE connection = @key', { key }),
    entities: Object.fromEntries(kinds.map(({ kind, count }) => [kind, count])),
    parts: readParts(store, key, PARTS).map(({ part, state, syncedAt, problem }) => ({
      part,
      state,
      syncedAt,
      problem: problem?.code ?? null,
    })),
    governance:
      store.get(
        `SELECT read_at AS readAt, read_problem ->> 'code' AS problem,
           (SELECT count(*) FROM outbox WHERE workspace = @workspace) AS unpublished
         FROM workspaces WHERE id = @workspace`,
        { workspace },
      ) ?? null,
  };
}

export const diagnosticsCapability: Capability<typeof diagnosticsMethods> = ({
  store,
  connections,
  dataDir,
  now,
}) => ({
  methods: {
    'diagnostics.get': () => ({
      time: now(),
      versions: {
        headwater: version,
        node: process.versions.node,
        ...(process.versions.electron && { electron: process.versions.electron }),
      },
      system: `${process.platform} ${release()} ${process.arch}`,
      database: {
        format: store.count('SELECT * FROM pragma_user_version'),
        bytes: store.count('SELECT page_count * page_size FROM pragma_page_count, pragma_page_size'),
      },
      connections: connections.list().map((connection) => describe(store, connection)),
      errors: recentErrors(dataDir),
    }),
  },
});
