export function LogsTab(props: { cluster: string }) {
  return <p>{JSON.stringify(props)}</p>;
}
