export function TopicProducers(props: { cluster: string; topic: string }) {
  return <p>{JSON.stringify(props)}</p>;
}
