export function ProducersPage(props: { tab?: string }) {
  return <p>{JSON.stringify(props)}</p>;
}
