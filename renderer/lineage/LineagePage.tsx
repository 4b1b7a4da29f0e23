import { Waypoints } from 'lucide-react';
import type { Entity } from '../../shared/contract/common.ts';
import { iconOf } from '../catalog/kinds.ts';
import { Caveats } from '../clusters/Caveats.tsx';
import { Freshness } from '../clusters/Freshness.tsx';
import { ScopeSelect } from '../clusters/ScopeSelect.tsx';
import { useClusters } from '../clusters/store.ts';
import { Page } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { LineageView } from './LineageView.tsx';

export function LineagePage({ focus }: { focus: Entity | undefined }) {
  const scope = useClusters((state) => state.scope);
  const cluster = focus?.cluster ?? scope;
  const crumbs = focus && (
    <span>
      <Link to={{ page: 'lineage' }}>Lineage</Link>
    </span>
  );
  return (
    <Page
      title={focus?.name ?? 'Lineage'}
      icon={focus ? iconOf(focus.kind) : Waypoints}
      crumbs={crumbs}
      actions={
        <>
          {!focus && <ScopeSelect />}
          <Freshness cluster={cluster} />
        </>
      }
    >
      <Caveats cluster={cluster} parts={['groups']} />
      <LineageView key={focus?.id ?? scope} focus={focus} />
    </Page>
  );
}
