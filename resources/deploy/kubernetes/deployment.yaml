apiVersion: apps/v1
kind: Deployment
metadata:
  name: headwater
spec:
  # The autoscaler sets the replicas.
  selector:
    matchLabels:
      app.kubernetes.io/name: headwater
  strategy:
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  template:
    metadata:
      labels:
        app.kubernetes.io/name: headwater
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # 5 s of draining, up to 15 for the requests in flight, and the rest to leave the consumer groups.
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: headwater
      containers:
        - name: headwater
          image: headwater
          env:
            - name: HEADWATER_INSTANCE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
          ports:
            - name: http
              containerPort: 8420
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 60
          # Saving a refresh of a very large cluster holds requests up for seconds.
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 15
            timeoutSeconds: 10
            failureThreshold: 4
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          resources:
            requests: { cpu: 500m, memory: 512Mi, ephemeral-storage: 1Gi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: tmp, mountPath: /tmp }
            - { name: config, mountPath: /etc/headwater, readOnly: true }
            - { name: tokens, mountPath: /var/run/headwater/tokens, readOnly: true }
            - { name: secrets, mountPath: /var/run/headwater/secrets, readOnly: true }
      volumes:
        # Only a cache: a new pod reads it all from Kafka.
        - name: data
          emptyDir: { sizeLimit: 8Gi }
        - name: tmp
          emptyDir: { sizeLimit: 1Gi }
        - name: config
          configMap: { name: headwater }
        - name: tokens
          secret: { secretName: headwater-tokens }
        - name: secrets
          secret: { secretName: headwater }
