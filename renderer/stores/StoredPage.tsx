import type { Found } from '../../shared/contract/catalog.ts';
import type { DatasetDetail, DataStore } from '../../shared/contract/stores.ts';
import { nameInStore, nounInStore, type StorePlace } from '../../shared/store-ids.ts';
import { useQuery } from '../api/use-query.ts';
import { EntityFrame, Overview, type EntityTab } from '../entity/EntityFrame.tsx';
import { LineageView } from '../lineage/LineageView.tsx';
import { sensitivityTab } from '../sensitivity/tab.tsx';
import { Link } from '../ui/Link.tsx';
import { DatasetList } from './DatasetList.tsx';
import { FieldsTab, toFieldRows, type FieldRow } from './FieldsTab.tsx';
import { DatasetOverview, FieldInStore, NotInCatalog, StoreOverview } from './overviews.tsx';
import { ReadersTab } from './ReadersTab.tsx';
import { StoreFreshness, StoreNotice } from './StoreState.tsx';

interface Shown {
  entity: Found;
  place: StorePlace;
  store: DataStore | undefined;
  fields: FieldRow[];
  detail: DatasetDetail | null;
}

function Summary({ entity, place, store, detail, fields }: Shown) {
  const field = detail?.fields.find(({ id, present }) => id === entity.id && present);
  if (store && place.dataset === null) return <StoreOverview store={store} />;
  if (detail && field) return <FieldInStore field={field} detail={detail} />;
  if (detail?.dataset && place.path === null) {
    return <DatasetOverview dataset={detail.dataset} readers={detail.readers} fields={fields} />;
  }
  return (
    <NotInCatalog
      place={place}
      noun={nounInStore(entity.id) ?? ''}
      isRead={store && store.syncedAt !== null}
    />
  );
}

function tabsOf(shown: Shown): EntityTab[] {
  const { entity, place, store, detail, fields } = shown;
  const summary = (
    <Overview entity={entity}>
      <Summary {...shown} />
    </Overview>
  );
  const tabs: EntityTab[] = [{ id: 'overview', label: 'Overview', content: summary }];
  const isTable = place.kind === 'postgres';
  if (place.dataset === null) {
    const content = store && <DatasetList store={store.name} stores={[store]} />;
    return content ? [...tabs, { id: 'datasets', label: isTable ? 'Tables' : 'Indexes', content }] : tabs;
  }
  if (place.path === null && detail && (detail.dataset ?? detail.fields[0])) {
    const noun = isTable ? 'Column' : 'Field';
    const content = <FieldsTab noun={noun} rows={fields} />;
    tabs.push({ id: 'fields', label: `${noun}s`, count: detail.dataset?.fieldCount, content });
  }
  if (detail?.dataset && entity.visible) {
    const count = detail.readers?.filter(({ lacks }) => lacks === null).length;
    tabs.push({ id: 'access', label: 'Access', count, content: <ReadersTab readers={detail.readers} /> });
  }
  if (place.path === null)
    tabs.push({ id: 'lineage', label: 'Lineage', content: <LineageView focus={entity} /> });
  return [...tabs, sensitivityTab(entity)];
}

interface Props {
  cluster: string;
  id: string;
  place: StorePlace;
  tab: string | undefined;
}

/** A store, a table or an index, or one of their fields. */
export function StoredPage({ cluster, id, place, tab }: Props) {
  const found = useQuery('entities.get', { cluster, entity: id });
  const { data: detail, problem } = useQuery('datasets.get', { cluster, entity: id });
  const { data: stores } = useQuery('stores.list', {});
  const isDataset = place.dataset !== null && place.path === null;
  const { data: sensitivity } = useQuery('sensitivity.get', isDataset ? { cluster, entity: id } : null);
  const fields = toFieldRows(detail?.fields ?? [], cluster, sensitivity?.held ?? []);
  const store = stores?.find(({ name, kind }) => name === place.store && kind === place.kind);
  const name = nameInStore(id) ?? id;
  const withNotice = (each: EntityTab): EntityTab => ({
    ...each,
    content: (
      <>
        {store && <StoreNotice store={store} />}
        {each.content}
      </>
    ),
  });
  return (
    <EntityFrame
      cluster={cluster}
      kind={place.dataset === null ? 'store' : place.path === null ? place.kind : 'field'}
      name={place.dataset === null ? name : name.slice(place.store.length + 1)}
      crumb={
        place.dataset && (
          <Link to={{ page: 'entity', cluster, id: id.split('/', 3).join('/') }}>{place.store}</Link>
        )
      }
      freshness={store && <StoreFreshness stores={[store]} />}
      tab={tab}
      problem={found.problem ?? problem}
      entity={detail === undefined || !stores ? undefined : found.data}
      tabs={(entity) => tabsOf({ entity, place, store, fields, detail: detail ?? null }).map(withNotice)}
    />
  );
}
