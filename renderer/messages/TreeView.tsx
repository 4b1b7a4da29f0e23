import { useVirtualizer } from '@tanstack/react-virtual';
import { ChevronRight } from 'lucide-react';
import { useEffect, useId, useMemo, useRef, useState, type KeyboardEvent, type MouseEvent } from 'react';
import type { Side } from '../../shared/contract/payload.ts';
import { plural } from '../../shared/format.ts';
import type { FieldMenu, Target } from './field-menu.tsx';
import { cellOf, isMasked } from './fields.ts';
import { isContainer, stepsOf, type JsonNode, type JsonTree } from './json-tree.ts';
import { visible } from './lines.ts';
import { pageAround, Pages } from './Pages.tsx';
import { openAtFirst, rowsOf, withAncestors } from './tree-rows.ts';
import { CellValue, Highlighted } from './values.tsx';

const ROW_PX = 22;
const MAX_INDENT = 14;
const VALUE_CHARS = 1000;
const GLIMPSE_CHARS = 120;

function targetOf(tree: JsonTree, side: Side, node: JsonNode): Target {
  const steps = stepsOf(node);
  const known = !node.cut && !isMasked(tree, node);
  // Of repeated names, a path leads only to the last.
  const findable = known && !isContainer(node) && tree.at(steps) === node;
  return {
    field: { side, steps },
    masked: isMasked(tree, node),
    text: known ? () => tree.text(node) : null,
    literal: findable ? tree.json.slice(node.start, node.end) : null,
  };
}

function Contents({ tree, node, open }: { tree: JsonTree; node: JsonNode; open: boolean }) {
  if (!isContainer(node)) {
    return (
      <span className="tree-value">
        <CellValue cell={cellOf(tree, node, VALUE_CHARS)} quoted />
      </span>
    );
  }
  const count = tree.children(node).length;
  return (
    <span className="truncate">
      {count > 0 && (open || node.kind === 'array') && (
        <span className="tree-count">
          {node.cut && 'at least '}
          {plural(count, node.kind === 'array' ? 'item' : 'field')}{' '}
        </span>
      )}
      {!open && <Highlighted json={tree.text(node, GLIMPSE_CHARS)} />}
    </span>
  );
}

interface TreeViewProps {
  tree: JsonTree;
  side: Side;
  /** The place in the text to bring into view. */
  foundAt: number | undefined;
  menu: FieldMenu;
}

/** A payload's fields. Only the rows in view exist in the page. */
export function TreeView({ tree, side, foundAt, menu }: TreeViewProps) {
  const id = useId();
  // Nodes are known by where they start, which stays the same when more of the payload is loaded.
  const [open, setOpen] = useState(() => openAtFirst(tree));
  const [cursor, setCursor] = useState<number>();
  const found = useMemo(() => (foundAt === undefined ? undefined : tree.around(foundAt)), [tree, foundAt]);
  const [revealed, setRevealed] = useState<JsonNode>();
  if (found !== revealed) {
    setRevealed(found);
    if (found) setOpen(withAncestors(open, found));
    if (found) setCursor(found.start);
  }
  const rows = useMemo(() => rowsOf(tree, open), [tree, open]);
  const active = rows.indexOf(cursor ?? 0);
  const { first, count } = pageAround(active, rows.total);
  const moveTo = (index: number) =>
    setCursor(rows.at(Math.max(0, Math.min(rows.total - 1, index))).node.start);

  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    overscan: 20,
    paddingStart: 6,
    paddingEnd: 6,
    scrollPaddingStart: ROW_PX,
    scrollPaddingEnd: ROW_PX,
  });
  const atFound = found !== undefined && found.start === cursor;
  useEffect(
    () => virtualizer.scrollToIndex(active - first, { align: atFound ? 'center' : 'auto' }),
    [virtualizer, active, first, atFound],
  );

  const opens = (node: JsonNode) => tree.children(node).length > 0;
  const toggle = ({ start }: JsonNode) => setOpen(open.symmetricDifference(new Set([start])));

  function onKeyDown(event: KeyboardEvent): void {
    const { node } = rows.at(active);
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const { key } = event;
    const page = Math.floor(event.currentTarget.clientHeight / ROW_PX) - 1;
    const isOpen = open.has(node.start) && opens(node);
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -Infinity, End: Infinity }[
      key === 'ArrowRight' && isOpen ? 'ArrowDown' : key
    ];
    if (step !== undefined) moveTo(active + step);
    else if (opens(node) && (key === ' ' || key === (isOpen ? 'ArrowLeft' : 'ArrowRight'))) toggle(node);
    else if (key === 'ArrowLeft' && node.parent?.parent) setCursor(node.parent.start);
    else if (key === 'Enter')
      menu.openBelow(
        document.getElementById(`${id}-${active}`) ?? event.currentTarget,
        targetOf(tree, side, node),
      );
    else {
      const item = menu.itemFor(targetOf(tree, side, node), key);
      if (!item) return;
      item.run();
    }
    event.preventDefault();
  }

  function onClick(event: MouseEvent, node: JsonNode): void {
    setCursor(node.start);
    if (event.type === 'click' && opens(node)) toggle(node);
    else menu.onClick(event, targetOf(tree, side, node));
  }

  const items = virtualizer.getVirtualItems();
  return (
    <>
      <div
        ref={scroller}
        className="tree mono"
        role="tree"
        aria-label={`The ${side}`}
        aria-activedescendant={
          items.some(({ index }) => first + index === active) ? `${id}-${active}` : undefined
        }
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: virtualizer.getTotalSize(), paddingTop: items[0]?.start }}>
          {items.map((item) => {
            const index = first + item.index;
            const { node, level, position } = rows.at(index);
            const expanded = opens(node) ? open.has(node.start) : undefined;
            return (
              <div
                key={node.start}
                id={`${id}-${index}`}
                ref={virtualizer.measureElement}
                className="tree-row"
                role="treeitem"
                aria-level={level}
                aria-posinset={position}
                aria-setsize={node.parent?.children?.length ?? 1}
                aria-expanded={expanded}
                data-index={item.index}
                data-active={index === active || undefined}
                data-found={node === found || (menu.menu && index === active) || undefined}
                style={{ paddingLeft: 4 + 14 * Math.min(level - 1, MAX_INDENT) }}
                onClick={(event) => onClick(event, node)}
                onContextMenu={(event) => onClick(event, node)}
              >
                {expanded === undefined ? <span className="lucide" /> : <ChevronRight />}
                {node.step !== null && (
                  <span className="tree-name truncate" data-item={typeof node.step === 'number' || undefined}>
                    {visible(String(node.step).slice(0, GLIMPSE_CHARS)) || '""'}:{' '}
                  </span>
                )}
                <Contents tree={tree} node={node} open={expanded === true} />
              </div>
            );
          })}
        </div>
      </div>
      <Pages unit="Rows" first={first} total={rows.total} onTurn={moveTo} />
    </>
  );
}
