// From a table's name in a warehouse to the one entity that it is.
import type { IncidentTable } from '../../../../shared/contract/inbound.ts';
import { parseId } from '../../../../shared/ids.ts';
import { splitNames } from '../../../../shared/store-ids.ts';
import { NO_DATASET } from '../../documents/openlineage.ts';
import type { ReportedTable } from './reports.ts';

const MAX_CANDIDATES = 10;
const NO_TABLES = /^(kafka|elasticsearch|file):/;
const BUCKET = /^(s3|gs|abfss|wasbs|dbfs|hdfs):/;

/** The table first, then its schema and its database. Warehouses ignore letter case. */
const innermostFirst = (name: string) => splitNames(name.toLowerCase().replace(/[:/]/g, '.')).reverse();

function partsOf(id: string): string[] {
  const name = parseId(id)?.name ?? '';
  // But for BigQuery's, an id starts with its server.
  return innermostFirst(id.startsWith('bigquery:') ? name : name.replace(/^[^/]*\/?/, ''));
}

/** How many parts speak for a dataset being the table. None do if any speaks against it. */
function agreement(wanted: string[], { id, parts }: { id: string; parts: string[] }): number {
  const shared = Math.min(wanted.length, parts.length);
  if (wanted.slice(0, shared).some((part, at) => part !== parts[at])) return 0;
  // A warehouse often has a copy of `orders`, and a bucket a folder of that name.
  return shared === 1 && (wanted.length > 1 || BUCKET.test(id)) ? 0 : shared;
}

export function tableMatcher(ids: Iterable<string>): (table: ReportedTable) => IncidentTable {
  const datasets = [...new Set(ids)]
    .filter((id) => !NO_DATASET.test(id) && !NO_TABLES.test(id) && !id.includes('#'))
    .sort()
    .map((id) => ({ id, parts: partsOf(id) }));
  const byName = Map.groupBy(datasets, ({ parts }) => parts[0]);
  return ({ name, detail, entity }) => {
    if (entity) return { name, detail, entity, match: 'mapped', candidates: [] };
    const wanted = innermostFirst(name);
    const namesakes = (wanted[0] && byName.get(wanted[0])) || [];
    const byAgreement = Map.groupBy(namesakes, (each) => agreement(wanted, each));
    const most = Math.max(0, ...byAgreement.keys());
    const best = (byAgreement.get(most) ?? []).map(({ id }) => id);
    const [only, rival] = best;
    if (most > 0 && only && !rival) return { name, detail, entity: only, match: 'name', candidates: [] };
    const match = most > 0 ? 'ambiguous' : 'none';
    return { name, detail, entity: null, match, candidates: best.slice(0, MAX_CANDIDATES) };
  };
}
