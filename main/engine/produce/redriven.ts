import type { Position } from '../../../shared/contract/messages.ts';
import type { Context } from '../context.ts';

export function rememberRedriven({ store, now }: Context, topic: string, positions: Position[]): void {
  const time = now();
  store.transaction(() => {
    for (const position of positions)
      store.run('INSERT OR REPLACE INTO redriven VALUES (@topic, @partition, @offset, @time)', {
        topic,
        ...position,
        time,
      });
  });
}

export const redrivenAt = ({ store }: Context, topic: string, position: Position): string | null =>
  store.get<{ time: string }>(
    'SELECT time FROM redriven WHERE topic = @topic AND partition = @partition AND record_offset = @offset',
    { topic, ...position },
  )?.time ?? null;
