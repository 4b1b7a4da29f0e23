export const InstancesTab = ({ cluster }: { cluster: string }) => <p>{cluster}</p>;
