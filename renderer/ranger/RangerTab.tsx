export const RangerTab = ({ cluster }: { cluster: string }) => <p>{cluster}</p>;
