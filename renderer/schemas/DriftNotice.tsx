import type { TopicFields } from '../../shared/contract/schemas.ts';
import { plural } from '../../shared/format.ts';
import { describeDrift } from '../../shared/wording/schema.ts';
import { readablePath } from '../../shared/store-ids.ts';
import { api } from '../api/client.ts';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';
import { showProblem } from '../ui/Toasts.tsx';
import './schemas.css';

export function DriftNotice({ found: { cluster, topic, drift } }: { found: TopicFields }) {
  if (drift.length === 0) return null;
  async function accept() {
    const reply = await api.call('fields.accept', { cluster, topic });
    if (!reply.ok) showProblem(reply.problem);
  }
  const action = (
    <Button
      small
      title="Take this sample as the normal shape, on this computer"
      onClick={() => void accept()}
    >
      Accept
    </Button>
  );
  return (
    <Notice
      banner
      tone="warning"
      title={`${plural(drift.length, 'field has', 'fields have')} drifted.`}
      action={action}
    >
      <span className="drift" tabIndex={0}>
        {drift.map((each) => (
          <span key={each.path}>
            <code>{readablePath(each.path)}</code> {describeDrift(each)}.
          </span>
        ))}
      </span>
    </Notice>
  );
}
