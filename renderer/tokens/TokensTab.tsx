export const TokensTab = ({ cluster }: { cluster: string }) => <p>{cluster}</p>;
