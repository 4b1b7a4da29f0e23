import { ShieldCheck } from 'lucide-react';
import type { RangerStatus } from '../../shared/contract/ranger.ts';
import { Link } from '../ui/Link.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Age } from '../ui/values.tsx';

export const GuardNotice = ({ cluster, origin, readAt, problem, doubts }: RangerStatus) => (
  <Notice
    banner
    tone={problem || doubts.length > 0 ? 'warning' : 'accent'}
    icon={problem || doubts.length > 0 ? undefined : ShieldCheck}
    title={doubts.length > 0 ? 'These answers go by Apache Ranger.' : `Apache Ranger guards ${cluster}.`}
  >
    {readAt ? (
      <>
        Its policies were {origin === 'files' ? 'imported from a file' : 'read'} <Age time={readAt} />.
      </>
    ) : (
      'Its policies have not been read.'
    )}{' '}
    {[problem?.message, ...doubts].filter(Boolean).join(' ')}{' '}
    <Link className="link text-link" to={{ page: 'sources', cluster, tab: 'ranger' }}>
      See them
    </Link>
  </Notice>
);
