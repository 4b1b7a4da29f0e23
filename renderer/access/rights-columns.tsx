import type { Rights } from '../../shared/contract/access.ts';
import { inWords } from '../catalog/kinds.ts';
import type { ArrayColumn } from '../ui/ArrayTable.tsx';
import { Badge } from '../ui/Badge.tsx';
import { None } from '../ui/values.tsx';

/** What the ACLs come to, with denials and implied rights worked in. */
export const RIGHTS_COLUMN: ArrayColumn<Rights> = {
  id: 'rights',
  header: 'May',
  width: 'minmax(260px, 3fr)',
  cell: ({ allowed, fromSomeHosts, denied, unknown = [] }) => (
    <span className="row tight">
      {allowed.map((each) => (
        <Badge key={each} tone={each.startsWith('DESCRIBE') ? 'neutral' : 'accent'}>
          {inWords(each)}
        </Badge>
      ))}
      {fromSomeHosts.map((each) => (
        <Badge key={each} tone="warning">
          {inWords(each)}, from some hosts
        </Badge>
      ))}
      {unknown.map((each) => (
        <Badge key={each} tone="warning">
          {inWords(each)}, perhaps
        </Badge>
      ))}
      {denied.map((each) => (
        <Badge key={each} tone="danger">
          {inWords(each)} denied
        </Badge>
      ))}
      {allowed.length + fromSomeHosts.length + denied.length + unknown.length === 0 && <None />}
    </span>
  ),
};
