export function DenialsTab(props: { cluster: string }) {
  return <p>{JSON.stringify(props)}</p>;
}
