import type { Found } from '../../shared/contract/catalog.ts';
import type { EntityTab } from '../entity/EntityFrame.tsx';
import { SensitivityView } from './SensitivityView.tsx';

/** For a topic, a table, an index or a field: what is sensitive in it, where that came from and where it goes. */
export const sensitivityTab = (entity: Found): EntityTab => ({
  id: 'sensitivity',
  label: 'Sensitivity',
  content: <SensitivityView key={entity.id} entity={entity} />,
});
