export function EndpointsTab(props: { cluster: string }) {
  return <p>{JSON.stringify(props)}</p>;
}
