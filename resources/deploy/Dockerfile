# From the project's root: docker build -f resources/deploy/Dockerfile -t headwater:0.1.0 .
FROM node:24-bookworm-slim AS build
WORKDIR /src
COPY package.json package-lock.json ./
# Every native module comes built, and without the scripts Electron is not downloaded.
RUN npm ci --ignore-scripts --include=dev --include=optional --no-audit --no-fund
COPY tsconfig.json tsconfig.base.json vite.config.ts ./
COPY scripts/setup scripts/setup
COPY shared shared
COPY main main
RUN NODE_ENV=production node scripts/setup/vite-build.ts main \
  && npm prune --omit=dev --ignore-scripts --no-audit --no-fund \
  && rm -rf node_modules/better-sqlite3/deps node_modules/better-sqlite3/src

FROM node:24-bookworm-slim
# Only /data and /tmp are written to.
RUN install -d -o 1000 -g 1000 -m 0700 /data
WORKDIR /app
COPY --from=build /src/package.json ./
COPY --from=build /src/node_modules node_modules
COPY --from=build /src/dist/main dist/main
ENV NODE_ENV=production HEADWATER_DATA_DIR=/data HEADWATER_KEYCHAIN=off
# A number, so that Kubernetes can tell that it is not root.
USER 1000:1000
VOLUME /data
EXPOSE 8420
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:8420/healthz').then(({ ok }) => process.exit(ok ? 0 : 1), () => process.exit(1))"]
ENTRYPOINT ["node", "/app/dist/main/cli.js"]
CMD ["serve", "--host", "0.0.0.0", "--config", "/etc/headwater/service.yaml"]
