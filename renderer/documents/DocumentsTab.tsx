export function DocumentsTab(props: { cluster: string }) {
  return <p>{JSON.stringify(props)}</p>;
}
