export interface ShopRecord {
  topic: string;
  key: Buffer | string | null;
  value: Buffer | string | null;
  timeMs: number;
  headers: Record<string, Buffer | string>;
  /** Known once it has been written. */
  partition?: number;
  offset?: bigint;
  /** A dead letter's headers say where its original is, so in the history they must wait until that is written. */
  failureHeaders?: () => ShopRecord['headers'];
}
