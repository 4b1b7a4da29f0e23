export const AtlasTab = ({ cluster }: { cluster: string }) => <p>{cluster}</p>;
