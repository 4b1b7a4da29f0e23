import type { Found } from '../../shared/contract/catalog.ts';
import { parseId } from '../../shared/ids.ts';
import { storePlaceOf } from '../../shared/store-ids.ts';
import { useQuery } from '../api/use-query.ts';
import { iconOf } from '../catalog/kinds.ts';
import { LineageView } from '../lineage/LineageView.tsx';
import { FieldOverview } from '../schemas/FieldOverview.tsx';
import { sensitivityTab } from '../sensitivity/tab.tsx';
import { StoredPage } from '../stores/StoredPage.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { EntityFrame, Overview, type EntityTab } from './EntityFrame.tsx';

interface Props {
  cluster: string;
  id: string;
  tab?: string;
}

/** Any other kind holds data, as a bucket or a file does. */
const DEFINITIONS = ['tag', 'rule', 'environment', 'prices', 'role'];

function tabsOf(entity: Found): EntityTab[] {
  const { id, kind, name } = entity;
  const whole = kind === 'field' ? parseId(id.slice(0, id.indexOf('#'))) : null;
  const content = (
    <Overview entity={entity}>
      {whole?.kind === 'topic' ? (
        <FieldOverview entity={entity} topic={whole.name} />
      ) : (
        <EmptyState icon={iconOf(kind)} title={name}>
          Headwater knows this {kind} only from lineage, or from what people wrote about it.
        </EmptyState>
      )}
    </Overview>
  );
  const overview = { id: 'overview', label: 'Overview', content };
  if (DEFINITIONS.includes(kind)) return [overview];
  const lineage = { id: 'lineage', label: 'Lineage', content: <LineageView focus={entity} /> };
  return [overview, ...(whole ? [] : [lineage]), sensitivityTab(entity)];
}

function PlainPage({ cluster, id, tab }: Props) {
  const { data, problem } = useQuery('entities.get', { cluster, entity: id });
  const { kind = 'entity', name = id } = parseId(id) ?? {};
  return (
    <EntityFrame
      cluster={cluster}
      kind={kind}
      name={name}
      tab={tab}
      problem={problem}
      entity={data}
      tabs={tabsOf}
    />
  );
}

/** For what has metadata but no route of its own, such as a payload field, a table or a bucket. */
export function EntityPage({ cluster, id, tab }: Props) {
  const place = storePlaceOf(id);
  return place ? (
    <StoredPage cluster={cluster} id={id} place={place} tab={tab} />
  ) : (
    <PlainPage cluster={cluster} id={id} tab={tab} />
  );
}
