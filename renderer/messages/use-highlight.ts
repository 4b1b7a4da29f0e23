import { useEffect, type RefObject } from 'react';

const NAME = 'message-match';
const SEARCHED = '.message-value .mono, [data-searched] .payload-line';

/** Where the text occurs in an element, also across its coloured tokens. */
function rangesIn(element: Element, text: string): Range[] {
  const whole = element.textContent;
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let node = walker.nextNode() as Text;
  let passed = 0;
  function locate(at: number): [Text, number] {
    for (; at > passed + node.length; node = walker.nextNode() as Text) passed += node.length;
    return [node, at - passed];
  }
  const ranges: Range[] = [];
  for (let at = whole.indexOf(text); at >= 0; at = whole.indexOf(text, at + text.length)) {
    const range = new Range();
    range.setStart(...locate(at));
    range.setEnd(...locate(at + text.length));
    ranges.push(range);
  }
  return ranges;
}

/** Marks the text that was searched for in the values in view. It adds nothing to the page. */
export function useHighlight(frame: RefObject<HTMLElement | null>, text: string): void {
  useEffect(() => {
    const root = frame.current;
    if (!root || !text) return;
    const mark = () => {
      const highlight = new Highlight();
      for (const element of root.querySelectorAll(SEARCHED))
        for (const range of rangesIn(element, text)) highlight.add(range);
      CSS.highlights.set(NAME, highlight);
    };
    const observer = new MutationObserver(mark);
    observer.observe(root, { childList: true, characterData: true, subtree: true });
    mark();
    return () => {
      observer.disconnect();
      CSS.highlights.delete(NAME);
    };
  }, [frame, text]);
}
