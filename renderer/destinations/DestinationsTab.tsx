export const DestinationsTab = ({ cluster }: { cluster: string }) => <p>{cluster}</p>;
