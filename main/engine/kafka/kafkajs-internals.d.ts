// The private parts of kafkajs 2.2.4 that the bridge stands on. Its version is pinned for this reason.

declare module 'kafkajs/src/network/connectionPool.js' {
  export interface ProtocolRequest {
    request: { apiKey: number; apiVersion: number; apiName: string; encode(): unknown };
    response: { decode(payload: Buffer): unknown; parse(decoded: unknown): unknown };
  }
  export interface Connection {
    send(request: ProtocolRequest): Promise<unknown>;
    authenticate(): Promise<void>;
    authenticatedAt: unknown;
    sessionLifetime: { toString(): string };
    chunks: Buffer[];
    processData(chunk: Buffer): void;
    requestQueue: { destroy(): void };
  }
  export default class ConnectionPool {
    constructor(options: Record<string, unknown>);
    pool: [Connection, Connection];
  }
}

declare module 'kafkajs/src/broker/index.js' {
  export default class Broker {
    constructor(options: Record<string, unknown>);
    versions: Record<number, { minVersion: number; maxVersion: number } | undefined> | null;
    connect(): Promise<void>;
  }
}

declare module 'kafkajs/src/network/requestQueue/index.js' {
  export default class RequestQueue {
    pending: unknown[];
    scheduleCheckPendingRequests(this: RequestQueue): void;
  }
}

declare module 'kafkajs/src/protocol/encoder.js' {
  export default class Encoder {
    readonly buffer: Buffer;
    writeBuffer(bytes: Buffer): Encoder;
    writeBytes(bytes: Buffer): Encoder;
  }
}

declare module 'kafkajs/src/loggers/index.js' {
  const loggers: { createLogger(options: { level: number; logCreator: () => () => void }): unknown };
  export default loggers;
}
