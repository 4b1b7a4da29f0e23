import type { Dataset } from '../../shared/contract/stores.ts';
import { formatBytes } from '../../shared/format.ts';
import { formatRows, isVirtual } from '../../shared/wording/store.ts';
import { None, Unknown } from '../ui/values.tsx';

const whyUnknown = ({ schema }: Dataset) =>
  schema === null
    ? 'It is closed, or the login may not monitor it'
    : 'It has not been vacuumed or analysed yet';

export function Rows({ dataset }: { dataset: Dataset }) {
  if (isVirtual(dataset)) return <None />;
  return dataset.rows === null ? <Unknown why={whyUnknown(dataset)} /> : formatRows(dataset.rows, dataset);
}

export function Size({ dataset }: { dataset: Dataset }) {
  if (isVirtual(dataset)) return <None />;
  return dataset.sizeBytes === null ? <Unknown why={whyUnknown(dataset)} /> : formatBytes(dataset.sizeBytes);
}

/** What people wrote, or else the store's own comment. */
export const DESCRIPTION_COLUMN = {
  id: 'description',
  header: 'Description',
  width: 'minmax(140px, 1.8fr)',
  optional: true,
  cell: ({ description, comment }: Pick<Dataset, 'description' | 'comment'>) => (
    <span className="soft" title={description ?? comment ?? undefined}>
      {description ?? comment}
    </span>
  ),
};
