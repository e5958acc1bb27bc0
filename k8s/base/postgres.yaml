# One server is enough: games go on without it, and an empty one fills again from the log.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: postgres
spec:
  serviceName: postgres
  selector:
    matchLabels: {app.kubernetes.io/name: postgres}
  template:
    metadata:
      labels: {app.kubernetes.io/name: postgres}
    spec:
      terminationGracePeriodSeconds: 60
      securityContext: {runAsUser: 999, runAsGroup: 999, fsGroup: 999, fsGroupChangePolicy: OnRootMismatch}
      containers:
        - name: postgres
          image: postgres:17
          # Recycled files of the write-ahead log would keep erased names.
          args: [postgres, -c, wal_recycle=off]
          env:
            - {name: POSTGRES_USER, value: flipdeck}
            - {name: POSTGRES_DB, value: flipdeck}
            # Postgres must own its folder, and a volume's top belongs to root.
            - {name: PGDATA, value: /var/lib/postgresql/data/cluster}
            - name: POSTGRES_PASSWORD
              valueFrom: {secretKeyRef: {name: flipdeck, key: POSTGRES_PASSWORD}}
          ports:
            - {name: postgres, containerPort: 5432}
          startupProbe: {exec: {command: [pg_isready, -h, 127.0.0.1, -U, flipdeck]}, periodSeconds: 2, timeoutSeconds: 5, failureThreshold: 300}
          readinessProbe: {exec: {command: [pg_isready, -h, 127.0.0.1, -U, flipdeck]}, timeoutSeconds: 5}
          livenessProbe: {exec: {command: [pg_isready, -h, 127.0.0.1, -U, flipdeck]}, timeoutSeconds: 5, failureThreshold: 30}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1Gi}
          volumeMounts:
            - {name: data, mountPath: /var/lib/postgresql/data}
            - {name: socket, mountPath: /var/run/postgresql}
            - {name: tmp, mountPath: /tmp}
            - {name: shared-memory, mountPath: /dev/shm}
      volumes:
        - {name: socket, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
        - {name: shared-memory, emptyDir: {medium: Memory, sizeLimit: 256Mi}}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 4Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: postgres
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: postgres}
  ports:
    - {name: postgres, port: 5432}
---
# Its address outlasts the pod. With the name above, DNS would give the old pod's for up to 30 s after a restart.
apiVersion: v1
kind: Service
metadata:
  name: database
spec:
  selector: {app.kubernetes.io/name: postgres}
  ports:
    - {name: postgres, port: 5432}
