apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: headwater
spec:
  maxUnavailable: 1
  # With Kafka down no pod is ready, and that must not block a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: headwater
