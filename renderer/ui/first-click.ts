import type { MouseEvent } from 'react';

/** For a click that puts something else under the pointer, which the rest of a double click must not hit. */
export const onFirstClick = (action: () => unknown) => (event: MouseEvent) => {
  if (event.detail <= 1) action();
};
