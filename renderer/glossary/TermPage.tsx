import { namedId } from '../../shared/ids.ts';
import { EntityPage } from '../entity/EntityPage.tsx';

export const TermPage = ({ cluster, name, tab }: { cluster: string; name: string; tab?: string }) => (
  <EntityPage cluster={cluster} id={namedId('term', name)} tab={tab} />
);
