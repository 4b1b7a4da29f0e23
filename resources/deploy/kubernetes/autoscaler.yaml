apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: headwater
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: headwater
  minReplicas: 2
  maxReplicas: 6
  metrics:
    - type: Resource
      resource:
        name: cpu
        # Of the request. Requests run on one thread, so a pod is full at about 200%.
        target: { type: Utilization, averageUtilization: 120 }
  behavior:
    # A new pod is busy reading the governance topic, which is no reason for another.
    scaleUp:
      stabilizationWindowSeconds: 120
      policies:
        - { type: Pods, value: 1, periodSeconds: 60 }
    scaleDown:
      stabilizationWindowSeconds: 600
      policies:
        - { type: Pods, value: 1, periodSeconds: 120 }
