export function AppPage(props: { cluster: string; name: string; tab?: string }) {
  return <p>{JSON.stringify(props)}</p>;
}
