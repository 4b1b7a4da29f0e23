export function RequestLogButton(props: { cluster: string }) {
  return <p>{JSON.stringify(props)}</p>;
}
