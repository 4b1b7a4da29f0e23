import { ClusterSettings } from '../../../shared/contract/clusters.ts';
import { parseEvent } from '../governance/events.ts';
import { writeLedger } from '../governance/ledger.ts';
import { fromJson, type Store } from '../store/store.ts';
import type { Row } from './damaged-file.ts';

/** False if some rows could not be read. */
type Reader = (table: string, take: (row: Row) => void) => boolean;

/** What a refresh, the governance topic or the rescued events give again. */
const REBUILT =
  /^(cache_|sqlite_|annotation|(fields|rule_values|rules_due|app_stamps|sensitivity_stamp|workspace_offsets|set_aside|receipts|awaited_decisions)$)/;
const EVENTS = ['decisions', 'observations', 'other_events'];
const ROOTS = ['workspaces', 'connections'];

function settingsOf({ settings }: Row) {
  try {
    return ClusterSettings.partial().parse(fromJson(String(settings)));
  } catch {
    return null;
  }
}

/** False if the row breaks a constraint, as one does that is garbled or whose parent is lost. */
function insert(store: Store, table: string, row: Row): boolean {
  const columns = Object.keys(row);
  try {
    store.run(
      `INSERT INTO "${table}" ("${columns.join('", "')}") VALUES (@${columns.join(', @')}) ON CONFLICT DO NOTHING`,
      row,
    );
    return true;
  } catch (error) {
    if (!/^SQLITE_(CONSTRAINT|MISMATCH|ERROR)/.test(String((error as { code?: string }).code))) throw error;
    return false;
  }
}

function copyConnections(store: Store, read: Reader): boolean {
  const rows: Row[] = [];
  const isWhole = read('connections', (row) => rows.push(row));
  const hostsFirst = rows.toSorted(
    (a, b) => Number(a.governance_connection !== null) - Number(b.governance_connection !== null),
  );
  const copied = hostsFirst.map((row) => {
    const settings = settingsOf(row);
    if (!settings) return false;
    // A connection tells its workspace, should that row be lost.
    const { workspace: id = null, cluster_id = null } = row;
    if (id !== null && row.governance_connection === null)
      insert(store, 'workspaces', { id, cluster_id, topic: settings.governanceTopic ?? null });
    return insert(store, 'connections', row);
  });
  return isWhole && copied.every(Boolean);
}

function copyTable(store: Store, read: Reader, table: string): boolean {
  if (table === 'connections') return copyConnections(store, read);
  let [isFirst, isCopied] = [true, true];
  const isWhole = read(table, (row) => {
    // A migration may have put a row of its own there.
    if (isFirst) store.run(`DELETE FROM "${table}"`);
    isFirst = false;
    if (!insert(store, table, row)) isCopied = false;
  });
  return isWhole && isCopied;
}

/** Through the ledger, so that all that is derived from them is too. */
function replayEvents(store: Store, read: Reader, table: string): boolean {
  const workspaces = store.all<{ id: number }>('SELECT id FROM workspaces').map(({ id }) => id);
  let isCopied = true;
  const isWhole = read(table, (row) => {
    const [workspace, event] = [Number(row.workspace), parseEvent(Buffer.from(String(row.record)))];
    if (event.kind === 'bad' || !workspaces.includes(workspace)) return void (isCopied = false);
    const key = Buffer.isBuffer(row.record_key) ? row.record_key : null;
    writeLedger(store, workspace, (ledger) => ledger.receive(event, key, null));
    if (event.kind === 'decision' && !row.on_topic)
      store.run(
        'UPDATE decisions SET on_topic = 0, record_key = @key WHERE workspace = @workspace AND id = @id',
        {
          workspace,
          key,
          id: event.id,
        },
      );
  });
  return isWhole && isCopied;
}

function copyOutbox(store: Store, read: Reader): void {
  const isWhole = read(
    'outbox',
    (row) => insert(store, 'outbox', row) || insert(store, 'outbox', { ...row, via: null }),
  );
  if (!isWhole)
    store.run(
      'INSERT OR IGNORE INTO outbox (workspace, decision) SELECT workspace, id FROM decisions WHERE NOT on_topic',
    );
  store.run('DELETE FROM outbox WHERE (workspace, decision) NOT IN (SELECT workspace, id FROM decisions)');
}

/** Fills a new database with all that no server could give again. Returns the tables that may lack rows. */
export function rescue(store: Store, read: Reader): string[] {
  const others = store
    .all<{ name: string }>("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY rowid")
    .map(({ name }) => name)
    .filter((name) => !REBUILT.test(name) && ![...ROOTS, ...EVENTS, 'outbox'].includes(name));
  return store.transaction(() => {
    const incomplete = [
      ...[...ROOTS, ...others].filter((table) => !copyTable(store, read, table)),
      ...EVENTS.filter((table) => !replayEvents(store, read, table)),
    ];
    copyOutbox(store, read);
    // The topic is read again from its start.
    store.run('UPDATE workspaces SET read_at = NULL');
    return incomplete;
  });
}
