import type { ReactNode } from 'react';

/** The fields for one action's settings. The editor around it validates, shows errors and saves. */
export type ActionForm<Settings> = (props: {
  cluster: string;
  value: Settings;
  onChange: (value: Settings) => void;
}) => ReactNode;
