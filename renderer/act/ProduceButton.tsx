export const ProduceButton = (_props: { cluster: string; topic: string }) => null;
