import { useEffect, type ComponentType } from 'react';
import { create } from 'zustand';

/**
 * A screen whose code is loaded when it is first shown. React's `lazy` would hold it back for 300 ms after
 * a fallback, where reading it from the disk takes a tenth of that.
 */
export function onDemand<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  const useLoaded = create<{ Screen?: ComponentType<Props>; error?: Error }>(() => ({}));
  return function OnDemand(props: Props) {
    const { Screen, error } = useLoaded();
    useEffect(() => {
      if (Screen) return;
      load().then(
        (Screen) => useLoaded.setState({ Screen }),
        (error: Error) => useLoaded.setState({ error }),
      );
    }, [Screen]);
    if (error) throw error;
    return Screen ? <Screen {...props} /> : null;
  };
}
