export function AppsPage(props: { tab?: string }) {
  return <p>{JSON.stringify(props)}</p>;
}
