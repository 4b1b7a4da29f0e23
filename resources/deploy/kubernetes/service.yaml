apiVersion: v1
kind: Service
metadata:
  name: headwater
spec:
  selector:
    app.kubernetes.io/name: headwater
  ports:
    - name: http
      port: 8420
      targetPort: http
