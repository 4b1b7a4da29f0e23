import { ClusterBadges, ClusterName } from '../clusters/labels.tsx';

/** The cluster that a dialog is about to write to. */
export const TargetCluster = ({ name }: { name: string }) => (
  <span className="row act-cluster">
    <ClusterName name={name} />
    <ClusterBadges name={name} />
  </span>
);
