import { Columns3, Copy, EyeOff, Funnel, FunnelX, Route, Signpost } from 'lucide-react';
import { useState, type MouseEvent } from 'react';
import type { Message } from '../../shared/contract/messages.ts';
import { childPath, EACH } from '../../shared/metadata/field-paths.ts';
import { sqlEquals, sqlPath } from '../../shared/payloads/sql-paths.ts';
import { markSensitive } from '../masking/mark-sensitive.ts';
import { follow } from '../search/follow.ts';
import { Menu, type MenuItem } from '../ui/Menu.tsx';
import { showToast } from '../ui/Toasts.tsx';
import { pathOf, type Field } from './fields.ts';
import { visible } from './lines.ts';
import type { Columns } from './use-columns.ts';
import type { Source } from './use-record.ts';

/** What the page around a record can do with its fields. */
export interface FieldHost {
  source: Source;
  onFilter: (condition: string) => void;
  /** A field was marked sensitive, so what is shown must be read again. */
  onMasked: () => void;
  columns?: Columns;
}

/** A field that was clicked. */
export interface Target {
  field: Field;
  masked: boolean;
  /** Null when it is masked or cut short. */
  text: (() => string) | null;
  /** The value as JSON, if a condition on the path would find it. */
  literal: string | null;
}

const MAX_FILTER_CHARS = 1000;
const MIN_FOLLOW_CHARS = 3;
const TRACE_PARENT = /^[0-9a-f]{2}-([0-9a-f]{32})-[0-9a-f]{16}-[0-9a-f]{2}$/;

function copy(text: string, what: string): void {
  window.desktop.copyText(text);
  showToast({ tone: 'ok', title: `Copied the ${what}` });
}

function itemsFor(
  { source, onFilter, onMasked, columns }: FieldHost,
  record: Message,
  { field, masked, text, literal }: Target,
) {
  const find: MenuItem[] = [];
  if (text && literal !== null && literal.length <= MAX_FILTER_CHARS) {
    // Where an item stands in its array is an accident, so any item may match.
    const anyItem = field.steps.map((step) => (typeof step === 'number' ? null : step));
    const condition = sqlEquals(sqlPath(field.side, anyItem), literal);
    find.push(
      { label: 'Filter on this value', icon: Funnel, key: 'f', run: () => onFilter(condition) },
      {
        label: 'Exclude this value',
        icon: FunnelX,
        key: 'x',
        run: () => onFilter(`(${condition}) IS NOT TRUE`),
      },
    );
    // Each step of a trace has another span id.
    const traceId = TRACE_PARENT.exec(text())?.[1];
    if (text().length >= MIN_FOLLOW_CHARS && !/^(null|true|false)$/.test(literal)) {
      const label = traceId ? 'Follow this trace across topics' : 'Follow across topics';
      find.push({
        label,
        icon: Route,
        key: 't',
        run: () => follow(source.cluster, traceId ?? text(), record),
      });
    }
  }
  const show: MenuItem[] = [];
  if (columns && field.steps.length > 0) {
    const label = columns.has(field) ? 'Remove its column' : 'Add as a column';
    show.push({ label, icon: Columns3, key: 'a', run: () => columns.toggle(field) });
  }
  const copies: MenuItem[] = [
    ...(text ? [{ label: 'Copy value', icon: Copy, key: 'c', run: () => copy(text(), 'value') }] : []),
    { label: 'Copy path', icon: Signpost, key: 'p', run: () => copy(pathOf(field), 'path') },
  ];
  const path = field.steps.reduce<string>(
    (above, step) => (typeof step === 'number' ? above + EACH : childPath(above, step)),
    field.side,
  );
  const mask = async () => (await markSensitive(source.cluster, source.topic, path)) && onMasked();
  const guard: MenuItem[] = masked
    ? []
    : [{ label: 'Mark as sensitive, for the team', icon: EyeOff, run: () => void mask() }];
  return [find, show, copies, guard];
}

/** The menu of one record's fields. Render `menu` once. */
export function useFieldMenu(host: FieldHost, record: Message) {
  const [opened, setOpened] = useState<{ target: Target; x: number; y: number }>();
  function openBelow(element: Element, target: Target, x?: number): void {
    const { left, bottom } = element.getBoundingClientRect();
    setOpened({ target, x: x ?? left, y: bottom });
  }
  return {
    openBelow,
    /** A click that ends a drag selects text, and opens nothing. */
    onClick(event: MouseEvent, target: Target): void {
      event.preventDefault();
      if (event.type === 'click' && window.getSelection()?.isCollapsed === false) return;
      openBelow(event.currentTarget, target, event.clientX || undefined);
    },
    itemFor: (target: Target, letter: string) =>
      itemsFor(host, record, target)
        .flat()
        .find(({ key }) => key === letter),
    menu: opened && (
      <Menu
        key={`${opened.x} ${opened.y}`}
        label="Field"
        heading={<span className="mono">{visible(pathOf(opened.target.field))}</span>}
        at={opened}
        groups={itemsFor(host, record, opened.target)}
        onClose={() => setOpened((now) => (now === opened ? undefined : now))}
      />
    ),
  };
}

export type FieldMenu = ReturnType<typeof useFieldMenu>;
