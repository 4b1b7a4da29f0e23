import { Page } from '../ui/layout.tsx';

/** With a cluster, edits that connection. */
export function ConnectPage({ cluster }: { cluster?: string }) {
  return <Page title={cluster ?? 'Connect a cluster'}>{null}</Page>;
}
