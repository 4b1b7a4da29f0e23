import { useRef } from 'react';
import type { Position } from '../../shared/contract/messages.ts';
import type { Payload, Side } from '../../shared/contract/payload.ts';
import { textIsJson } from '../../shared/payloads/payload.ts';
import { CopyButton } from '../ui/Button.tsx';
import { Pending } from '../ui/EmptyState.tsx';
import { Segmented } from '../ui/inputs.tsx';
import type { FieldMenu } from './field-menu.tsx';
import { isHidden, treeOf } from './fields.ts';
import { Finder, useFinder } from './Finder.tsx';
import { PayloadView, type View } from './PayloadView.tsx';
import { TreeView } from './TreeView.tsx';
import { useHighlight } from './use-highlight.ts';
import { useFetched, type Source } from './use-record.ts';
import { wholeBytes, wholeText } from './whole-bytes.ts';

export type PaneView = View | 'tree';

const VIEW_LABELS = { tree: 'Tree', json: 'JSON', text: 'Text', hex: 'Hex' };
/** Laying out more than this as lines would hold up the page. The tree reads only what is opened. */
const MAX_LAID_OUT_CHARS = 5_000_000;
const AS_WRITTEN: Payload['format'][] = ['json', 'text', 'csv', 'xml', 'hex'];

/** Whether `text` gives the bytes back. A forced format may have lost some, and says so in its note. */
const holdsBytes = ({ format, note, masked }: Payload) =>
  !masked?.length && (format === 'hex' || (AS_WRITTEN.includes(format) && !note));

/** The first is the one to open with. */
function viewsOf(payload: Payload): PaneView[] {
  if (payload.format === 'hex') return ['hex', 'text'];
  const laidOut: PaneView[] = payload.text.length <= MAX_LAID_OUT_CHARS ? ['json'] : [];
  if (payload.format === 'json') return ['tree', ...laidOut, 'text', 'hex'];
  if (textIsJson(payload)) return ['tree', ...laidOut, 'hex'];
  return payload.fields ? ['tree', 'text', 'hex'] : ['text', 'hex'];
}

function describeNothing(side: Side, payload: Payload): string {
  if (isHidden(payload)) return `The whole ${side} is masked.`;
  if (payload.format !== 'absent') return `The ${side} is empty: it is there, and has no bytes.`;
  return side === 'key'
    ? 'This record has no key.'
    : 'A tombstone: the value is null. Compaction takes it as a delete.';
}

interface PayloadPaneProps {
  source: Source;
  position: Position;
  side: Side;
  payload: Payload;
  previewBytes: number | undefined;
  /** The view that the user last chose, which this payload may not have. */
  chosen: PaneView | undefined;
  onChoose: (view: PaneView) => void;
  find: string;
  onFind: (text: string) => void;
  menu: FieldMenu;
}

/** A key or a value, in one of its views. */
export function PayloadPane(props: PayloadPaneProps) {
  const { source, position, side, payload, chosen } = props;
  const views = viewsOf(payload);
  const view = views.find((each) => each === chosen) ?? (views[0] as PaneView);
  const empty = payload.format === 'absent' || isHidden(payload) || (payload.bytes === 0 && !payload.text);
  const tree = view === 'tree' && !empty ? treeOf(payload) : null;
  const finder = useFinder(tree, props.find);
  const frame = useRef<HTMLDivElement>(null);
  useHighlight(frame, finder.wanted, 'find');

  const needsBytes = view === 'hex' && !empty && !holdsBytes(payload) && !payload.masked?.length;
  const raw = useFetched(
    { ...source, [`${side}Format`]: 'hex' },
    needsBytes ? position : null,
    props.previewBytes,
  );
  const shown = needsBytes ? raw.record?.[side] : payload;
  const bytesMasked = view === 'hex' && Boolean(shown?.masked?.length);
  if (empty) return <p className="payload-view muted">{describeNothing(side, payload)}</p>;

  function content() {
    if (tree) return <TreeView tree={tree} side={side} foundAt={finder.foundAt} menu={props.menu} />;
    if (!shown || view === 'tree') return <Pending problem={raw.problem} />;
    if (bytesMasked)
      return <p className="payload-view muted">The bytes are hidden, since they hold masked fields.</p>;
    return <PayloadView key={view} payload={shown} view={view} label={`The ${side}`} />;
  }
  const copied = (of: Payload) =>
    view !== 'hex' ? wholeText(of) : of.format === 'hex' ? of.text : wholeBytes(of).toHex();

  return (
    <div ref={frame} className="payload-pane" data-side={side}>
      <div className="row payload-tools">
        {tree ? (
          <Finder text={props.find} onText={props.onFind} finder={finder} cut={payload.truncated} />
        ) : (
          <span className="grow" />
        )}
        <Segmented
          label="View as"
          value={view}
          onChange={props.onChoose}
          options={views.map((value) => ({ value, label: VIEW_LABELS[value] }))}
        />
        {shown && !bytesMasked && (
          <CopyButton
            text={() => copied(shown)}
            label={shown.truncated ? 'Copy the part shown' : `Copy the ${side}`}
          />
        )}
      </div>
      {content()}
    </div>
  );
}
