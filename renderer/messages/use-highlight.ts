import { useEffect, type RefObject } from 'react';

const IN_PAYLOAD = ':is(.payload-view:not([data-view=hex]) .payload-line, .tree-row)';
const IN_VALUES = `.message-value .mono, [data-side=value] ${IN_PAYLOAD}`;

/** `find` is the search within one record, which ignores case. */
const SEARCHES = {
  value: { name: 'message-match', within: IN_VALUES, flags: 'g' },
  anywhere: {
    name: 'message-match',
    within: `.message-value .mono, .message-key .mono, .field-value .mono, ${IN_PAYLOAD}`,
    flags: 'g',
  },
  find: { name: 'found-in-record', within: '.tree-row', flags: 'gi' },
};

/** Where the text occurs in an element, also across its coloured tokens. */
function rangesIn(element: Element, pattern: RegExp): Range[] {
  const whole = element.textContent;
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let node = walker.nextNode() as Text;
  let passed = 0;
  function locate(at: number): [Text, number] {
    for (; at > passed + node.length; node = walker.nextNode() as Text) passed += node.length;
    return [node, at - passed];
  }
  const ranges: Range[] = [];
  for (const { index: at, 0: text } of whole.matchAll(pattern)) {
    const range = new Range();
    range.setStart(...locate(at));
    range.setEnd(...locate(at + text.length));
    ranges.push(range);
  }
  return ranges;
}

/** Marks the text that was searched for in the values in view. It adds nothing to the page. */
export function useHighlight(
  frame: RefObject<HTMLElement | null>,
  text: string,
  search: keyof typeof SEARCHES,
): void {
  useEffect(() => {
    const root = frame.current;
    if (!root || !text) return;
    const { name, within, flags } = SEARCHES[search];
    const pattern = new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), flags);
    const mark = () => {
      const highlight = new Highlight();
      for (const element of root.querySelectorAll(within))
        for (const range of rangesIn(element, pattern)) highlight.add(range);
      CSS.highlights.set(name, highlight);
    };
    const observer = new MutationObserver(mark);
    observer.observe(root, { childList: true, characterData: true, subtree: true });
    mark();
    return () => {
      observer.disconnect();
      CSS.highlights.delete(name);
    };
  }, [frame, text, search]);
}
