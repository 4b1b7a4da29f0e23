import { between } from '../shop/fake.ts';
import type { Application, Reader, Source } from '../shop/types.ts';
import { react, toRecords } from './records.ts';
import type { ShopRecord } from './shop-record.ts';

export const nextGapMs = ({ everyMs }: Source) => Math.round(everyMs * (0.2 + 1.6 * Math.random()));

export const behindMs = (reader: Reader) => (reader.behindMinutes ?? 0) * 60_000;

/** What each application would have written between two times, oldest first, by the rules that it runs live. */
export function simulate(applications: Application[], fromMs: number, toMs: number) {
  const written = new Map(applications.map((app) => [app, [] as ShopRecord[]]));

  function write(writer: Application, records: ShopRecord[]) {
    written.get(writer)?.push(...records);
    for (const record of records) {
      for (const app of applications) {
        const { reader } = app;
        if (!reader?.on[record.topic]) continue;
        const readMs = record.timeMs + behindMs(reader);
        if (readMs <= toMs) write(app, react(reader, record, Math.min(readMs + between(15, 250), toMs)));
      }
    }
  }

  for (const app of applications.filter(({ noHistory }) => !noHistory)) {
    for (const output of app.snapshot?.(new Date(fromMs)) ?? []) write(app, toRecords([output], fromMs));
    for (const source of app.sources ?? []) {
      for (let timeMs = fromMs + nextGapMs(source); timeMs < toMs; timeMs += nextGapMs(source))
        write(app, toRecords(source.make(new Date(timeMs)), timeMs));
    }
  }
  for (const records of written.values()) records.sort((a, b) => a.timeMs - b.timeMs);
  return written;
}
