export function ProducerPage(props: { cluster: string; topic: string; producerId: string | null }) {
  return <p>{JSON.stringify(props)}</p>;
}
