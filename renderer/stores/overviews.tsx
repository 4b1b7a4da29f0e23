import { EyeOff } from 'lucide-react';
import type {
  Dataset,
  DatasetDetail,
  DatasetField,
  DataStore,
  StoreReader,
  StoreSchema,
} from '../../shared/contract/stores.ts';
import { formatCount, plural } from '../../shared/format.ts';
import { joinNames, type StorePlace } from '../../shared/store-ids.ts';
import { describeType, isVirtual } from '../../shared/wording/store.ts';
import { useQuery } from '../api/use-query.ts';
import { iconOf, labelOf } from '../catalog/kinds.ts';
import { navigate, openTab, routeOf } from '../shell/navigation.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Button } from '../ui/Button.tsx';
import { figureColumn, textColumn } from '../ui/columns.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { Card, Scroll, Section, Stat, Stats } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Unknown } from '../ui/values.tsx';
import { filterDatasets } from './DatasetList.tsx';
import { fieldColumns, type FieldRow } from './FieldsTab.tsx';
import { Rows, Size } from './labels.tsx';
import { editStore } from './StoreDialog.tsx';
import { StoreList } from './StoreList.tsx';

function ReadersStat({ readers, ofColumn }: { readers: StoreReader[] | null; ofColumn?: boolean }) {
  const able = readers?.filter(({ lacks }) => lacks === null);
  const isOpen = able?.some(({ role }) => role === 'public');
  const logins = able?.filter(({ canLogin }) => canLogin);
  const limited = !ofColumn && logins?.filter(({ columns }) => columns).length;
  const note = isOpen ? 'Granted to PUBLIC' : limited ? `${formatCount(limited)} of them in part` : null;
  return (
    <Stat label="May read" note={note}>
      {logins ? plural(logins.length, 'login') : <Unknown />}
    </Stat>
  );
}

const Comment = ({ text }: { text: string | null }) =>
  text && (
    <Section title="Comment in the store">
      <p className="soft">{text}</p>
    </Section>
  );

interface DatasetProps {
  dataset: Dataset;
  readers: StoreReader[] | null;
  fields: FieldRow[];
}

export function DatasetOverview({ dataset, readers, fields }: DatasetProps) {
  const isTable = dataset.schema !== null;
  const noun = isTable ? 'Column' : 'Field';
  return (
    <Scroll>
      {dataset.rowSecurity && (
        <Notice title="Row-level security is on.">A reader may see only some rows.</Notice>
      )}
      <Stats>
        <Stat label="Type" note={dataset.ownerRole && `Role: ${dataset.ownerRole}`}>
          {labelOf(describeType(dataset.type))}
        </Stat>
        {!isVirtual(dataset) && (
          <>
            <Stat
              label={isTable ? 'Rows' : 'Documents'}
              note={isTable ? 'As of its last analysis' : 'Nested ones too'}
            >
              <Rows dataset={dataset} />
            </Stat>
            <Stat label="Size" note={isTable ? 'Estimated, with indexes' : 'Without replicas'}>
              <Size dataset={dataset} />
            </Stat>
          </>
        )}
        <ReadersStat readers={readers} />
      </Stats>
      <Comment text={dataset.comment} />
      {fields.length > 0 && (
        <Section title={`${noun}s`}>
          <Card>
            <ArrayTable
              label={`${noun}s`}
              columns={fieldColumns(noun)}
              rows={fields}
              maxRows={14}
              onOpen={(row) => navigate(routeOf(row))}
            />
          </Card>
        </Section>
      )}
    </Scroll>
  );
}

export function FieldInStore({
  field,
  detail: { dataset, readers },
}: {
  field: DatasetField;
  detail: DatasetDetail;
}) {
  const { type, nullable, primaryKey, comment } = field;
  const rule = primaryKey ? 'Primary key' : nullable === null ? null : nullable ? 'Optional' : 'Required';
  return (
    <Scroll>
      <Stats>
        <Stat label="Type" note={rule}>
          <span title={type}>{type}</span>
        </Stat>
        {dataset && (
          <Stat label={labelOf(describeType(dataset.type))} note={`In ${dataset.store}`}>
            <Link to={routeOf(dataset, 'fields')} title={dataset.label}>
              {dataset.label}
            </Link>
          </Stat>
        )}
        <ReadersStat ofColumn readers={readers} />
      </Stats>
      <Comment text={comment} />
    </Scroll>
  );
}

const SCHEMA_COLUMNS: ArrayColumn<StoreSchema>[] = [
  textColumn('name', 'Schema', 'minmax(120px, 1fr)'),
  figureColumn('tables', 'Tables', 72),
  textColumn('ownerRole', 'Owning role', 'minmax(130px, 1fr)'),
  textColumn('comment', 'Comment', 'minmax(160px, 2fr)'),
];

export function StoreOverview({ store }: { store: DataStore }) {
  const { data: schemas = [] } = useQuery('stores.schemas', { name: store.name });
  function open({ name }: StoreSchema): void {
    filterDatasets(store.name, `"/${joinNames(name).replaceAll('"', '""')}."`);
    openTab('datasets');
  }
  return (
    <Scroll>
      <StoreList stores={[store]} />
      {schemas.length > 0 && (
        <Section title="Schemas">
          <Card>
            <ArrayTable label="Schemas" columns={SCHEMA_COLUMNS} rows={schemas} maxRows={16} onOpen={open} />
          </Card>
        </Section>
      )}
    </Scroll>
  );
}

/** `isRead` is undefined if this laptop has no such store. */
export function NotInCatalog({
  place,
  noun,
  isRead,
}: {
  place: StorePlace;
  noun: string;
  isRead: boolean | undefined;
}) {
  if (isRead)
    return (
      <EmptyState icon={EyeOff} title={`${place.store} does not have this ${noun}`}>
        It may have been dropped or renamed. What people wrote about it is kept.
      </EmptyState>
    );
  if (isRead === false)
    return <EmptyState icon={iconOf('store')} title={`The catalog of ${place.store} has not been read`} />;
  return (
    <EmptyState
      icon={iconOf('store')}
      title={`This laptop has no store named ${place.store}`}
      action={<Button onClick={() => editStore()}>Add a store…</Button>}
    >
      This {noun} is known only from lineage, or from what people wrote. Add its store to see what it holds.
    </EmptyState>
  );
}
