import { Eye, EyeOff } from 'lucide-react';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import type { Mask } from '../../shared/contract/masking.ts';
import { plural } from '../../shared/format.ts';
import { readablePath } from '../../shared/store-ids.ts';
import { api } from '../api/client.ts';
import { useQuery } from '../api/use-query.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Popover } from '../ui/Popover.tsx';
import { showProblem } from '../ui/Toasts.tsx';
import './masking.css';

interface MaskNoticeProps {
  cluster: string | undefined;
  topic?: string;
  masked: string[];
  revealed: boolean;
  onReveal: () => void;
  onHide: () => void;
  /** A mask was added or lifted, so what the screen shows is out of date. */
  onChanged?: () => void;
}

export async function acceptUnmasking({ cluster, id }: Mask): Promise<void> {
  const reply = await api.call('masks.accept', { cluster, entity: id });
  if (!reply.ok) showProblem(reply.problem);
}

function Fields({ paths, masks }: { paths: string[]; masks: Mask[] }) {
  return (
    <ul className="mask-fields">
      {paths.map((path) => {
        const mask = masks.find((each) => each.path === path);
        return (
          <li key={path} className="row">
            <span className="mono truncate grow" title={readablePath(path)}>
              {readablePath(path)}
            </span>
            <span className="muted">
              {mask?.waiting ? 'tag removed by someone else' : mask?.reasons.join(', ')}
            </span>
            {mask?.waiting && (
              <Button small title="Stop masking this field here" onClick={() => void acceptUnmasking(mask)}>
                Accept
              </Button>
            )}
          </li>
        );
      })}
    </ul>
  );
}

/** Says which fields a screen hides, and is the one way to reveal them. Keep it mounted: a reveal ends with it. */
export function MaskNotice({
  cluster,
  topic,
  masked,
  revealed,
  onReveal,
  onHide,
  onChanged,
}: MaskNoticeProps) {
  const [shown, setShown] = useState<'list' | 'confirm' | null>(null);
  const { data } = useQuery('masks.list', topic === undefined ? null : { cluster, topic });
  const hide = useEffectEvent(() => revealed && onHide());
  useEffect(() => () => void hide(), [cluster, topic]);
  const listed = data?.masks.map(({ id }) => id).join();
  const seen = useRef(listed);
  const changed = useEffectEvent(() => !revealed && onChanged?.());
  useEffect(() => {
    if (seen.current !== undefined && listed !== undefined && listed !== seen.current) changed();
    seen.current = listed;
  }, [listed]);
  const { masks = [], unmasked = [], problems = [] } = data ?? {};
  const paths = [...new Set([...masked, ...masks.map(({ path }) => path)])].sort();

  if (revealed) {
    return (
      <button
        type="button"
        className="mask-chip"
        data-revealed
        title="Mask the sensitive fields again"
        onClick={onHide}
      >
        <Eye />
        Revealed
        <span className="mask-chip-action">Hide</span>
      </button>
    );
  }
  if (paths.length + unmasked.length + problems.length === 0) return null;
  const label =
    paths.length > 0
      ? `${plural(paths.length, 'field')} masked`
      : unmasked.length > 0
        ? 'Nothing masked'
        : 'Masks unknown';
  return (
    <>
      <Popover
        label="Masked fields"
        open={shown === 'list'}
        onOpenChange={(open) => setShown(open ? 'list' : null)}
        trigger={
          <button type="button" className="mask-chip">
            <EyeOff />
            {label}
          </button>
        }
      >
        <div className="mask-popover stack">
          {paths.length > 0 && <Fields paths={paths} masks={masks} />}
          {paths.length === 0 && unmasked.length > 0 && (
            <p className="soft">
              This topic is marked sensitive as a whole, which masks nothing. Open a record and mark its
              fields.
            </p>
          )}
          {problems.map(({ message }) => (
            <p key={message} className="soft">
              {message}
            </p>
          ))}
          {paths.length > 0 && (
            <footer className="row">
              <span className="muted grow">Not shown, searched or exported.</span>
              <Button small icon={Eye} onClick={() => setShown('confirm')}>
                Reveal…
              </Button>
            </footer>
          )}
        </div>
      </Popover>
      {shown === 'confirm' && (
        <Dialog
          title={`Reveal ${plural(paths.length, 'masked field')}?`}
          description="The values stay readable until you hide them or leave this screen. The activity log on this computer records it."
          submitLabel="Reveal"
          onClose={() => setShown(null)}
          onSubmit={async () => {
            setShown(null);
            onReveal();
          }}
        >
          <Fields paths={paths} masks={masks.filter(({ waiting }) => !waiting)} />
        </Dialog>
      )}
    </>
  );
}
