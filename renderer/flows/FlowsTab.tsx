export function FlowsTab(props: { cluster: string; app: string }) {
  return <p>{JSON.stringify(props)}</p>;
}
