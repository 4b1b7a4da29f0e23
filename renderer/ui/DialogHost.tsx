import { Fragment, type ReactNode } from 'react';
import { create } from 'zustand';

const useOpen = create<{ id: number; dialog: ReactNode }>(() => ({ id: 0, dialog: null }));

/** For a dialog that must outlive what opened it, such as a table's row or a toast. */
export function openDialog(render: (close: () => void) => ReactNode): void {
  const id = useOpen.getState().id + 1;
  const close = () => useOpen.setState((open) => (open.id === id ? { dialog: null } : open));
  useOpen.setState({ id, dialog: render(close) });
}

export function DialogHost() {
  const { id, dialog } = useOpen();
  return <Fragment key={id}>{dialog}</Fragment>;
}

export const closeDialog = (): void => useOpen.setState({ dialog: null });
