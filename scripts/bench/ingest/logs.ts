// Made-up logs: 500 principals, each of which uses ten of 2,000 topics. One check in a hundred is denied.
import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';

const START_MS = Date.UTC(2026, 0, 5);

function eventAt(index: number) {
  const [client, use] = [index % 500, Math.floor(index / 500) % 10];
  return {
    time: new Date(START_MS + index * 20).toISOString().replace('T', ' ').slice(0, -1),
    user: `service-${client}`,
    topic: `topic-${(client * 7 + use * 211) % 2000}`,
    writes: use < 4,
    denied: index % 100 === 99 && use === 0,
  };
}

export const LOGS: Record<string, (index: number) => string> = {
  'Ranger audit'(index) {
    const { time, user, topic, writes, denied } = eventAt(index);
    const access = writes ? 'publish' : 'consume';
    return JSON.stringify({
      repoType: 9,
      repo: 'prod_kafka',
      reqUser: user,
      evtTime: time,
      access,
      resource: topic,
      resType: 'topic',
      action: access,
      result: denied ? 0 : 1,
      policy: 12,
      enforcer: 'ranger-acl',
      cliIP: '10.0.0.7',

      agentHost: 'broker-1',
      logType: 'RangerAudit',
      id: `7f3c9a52-${index}`,
      seq_num: index,
      event_count: 1,
    });
  },
  'Authorizer log'(index) {
    const { time, user, topic, writes, denied } = eventAt(index);
    return (
      `[${time.replace('.', ',')}] ${denied ? 'INFO' : 'DEBUG'} Principal = User:${user} is ${denied ? 'Denied' : 'Allowed'} ` +
      `operation = ${writes ? 'WRITE' : 'READ'} from host = 10.0.0.7 on resource = Topic:LITERAL:${topic} ` +
      `for request = ${writes ? 'Produce' : 'Fetch'} with resourceRefCount = 1 based on rule ` +
      `${denied ? 'DefaultDeny' : 'SuperUser'} (kafka.authorizer.logger)`
    );
  },
};

export async function writeLog(
  path: string,
  lineAt: (index: number) => string,
  events: number,
): Promise<void> {
  function* chunks() {
    for (let start = 0; start < events; start += 1000)
      yield Array.from({ length: Math.min(1000, events - start) }, (_, at) => `${lineAt(start + at)}\n`).join(
        '',
      );
  }
  await pipeline(chunks, createWriteStream(path));
}
