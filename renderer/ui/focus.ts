import { useEffect, useEffectEvent, useState, type RefObject } from 'react';

const LANDING = '[role=tab][data-state=active], [role=grid]';

/** Before any key or click, Chromium would assume the keyboard and draw its ring. */
const quietAtLaunch = () => (navigator.userActivation.hasBeenActive ? {} : { focusVisible: false });

/** Gives the keyboard to each new page: to its open tab or its table, once that has loaded. */
export function useLanding(frame: RefObject<HTMLElement | null>, pageKey: string | null): void {
  useEffect(() => {
    const main = frame.current;
    if (!main || (main.contains(document.activeElement) && document.activeElement !== main)) return;
    const land = () => {
      const target = main.querySelector<HTMLElement>(LANDING);
      if (!target) return;
      observer.disconnect();
      if (document.activeElement === main) target.focus({ preventScroll: true, ...quietAtLaunch() });
    };
    const observer = new MutationObserver(land);
    observer.observe(main, { childList: true, subtree: true });
    main.focus();
    land();
    return () => observer.disconnect();
  }, [frame, pageKey]);
}

/** For `onCloseAutoFocus`. Radix returns the focus only to a trigger of its own, and our dialogs have none. */
export function useReturnFocus(): (event: Event) => void {
  const [opener] = useState(document.activeElement);
  return (event) => {
    event.preventDefault();
    if (document.activeElement === document.body && opener instanceof HTMLElement)
      opener.focus({ preventScroll: true });
  };
}

/** While given an action, Esc runs it and does not go back. */
export function useEscape(action: (() => void) | undefined): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (!action || event.key !== 'Escape' || event.defaultPrevented) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    document.addEventListener('keydown', listener);
    return () => document.removeEventListener('keydown', listener);
  }, []);
}

/** When the focused control goes, as a panel's Close button does, gives the keyboard to the frame's table. */
export function useKeptFocus(frame: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    const element = frame.current;
    if (!element) return;
    let last: Element | null = null;
    const note = () => void (last = document.activeElement);
    const observer = new MutationObserver(() => {
      if (last?.isConnected === false && document.activeElement === document.body)
        element.querySelector<HTMLElement>('[role=grid]')?.focus({ preventScroll: true });
    });
    element.addEventListener('focusin', note);
    observer.observe(element, { childList: true, subtree: true });
    return () => {
      element.removeEventListener('focusin', note);
      observer.disconnect();
    };
  }, [frame]);
}
