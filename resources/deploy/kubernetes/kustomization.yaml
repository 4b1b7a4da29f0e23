# Needs the Secrets headwater-tokens and headwater: see docs/reference/service/running.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
labels:
  - pairs:
      app.kubernetes.io/name: headwater
    includeSelectors: false
resources:
  - deployment.yaml
  - service.yaml
  - autoscaler.yaml
  - disruption-budget.yaml
# Its name carries a hash, so a change of the config replaces the pods.
configMapGenerator:
  - name: headwater
    files:
      - service.yaml=config/service.yaml
images:
  - name: headwater
    newName: registry.example.com/headwater
    newTag: 0.1.0
