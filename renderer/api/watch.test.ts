import { expect, test, vi } from 'vitest';
import type { Api, EngineEvent } from '../../shared/contract/index.ts';
import { createWatcher } from './watch.ts';

/** A port whose calls the test answers. */
function setUp() {
  const calls: { name: string; answer: () => void }[] = [];
  const listeners = new Set<(event: EngineEvent) => void>();
  const api = {
    call: (name: string) =>
      new Promise((resolve) => calls.push({ name, answer: () => resolve({ ok: true, value: [] }) })),
    subscribe: (listener) => (listeners.add(listener), () => listeners.delete(listener)),
  } as Pick<Api, 'call' | 'subscribe'>;
  const page = Object.assign(new EventTarget(), { hidden: false });
  return {
    watch: createWatcher(api, page),
    calls,
    page,
    asked: () => calls.map(({ name }) => name),
    change: () => listeners.forEach((listener) => listener({ type: 'changed' })),
  };
}

test('changes during a call lead to one more call', async () => {
  const { watch, calls, change } = setUp();
  const onReply = vi.fn();
  watch('apps.list', {}, onReply);
  change();
  change();
  calls[0]?.answer();
  await expect.poll(() => calls.length).toBe(2);
  calls[1]?.answer();
  await expect.poll(() => onReply.mock.calls.length).toBe(2);
  expect(calls).toHaveLength(2);
});

test('a hidden window asks again only once it is shown', async () => {
  const { watch, calls, change, page } = setUp();
  const onReply = vi.fn();
  page.hidden = true;
  watch('apps.list', {}, onReply);
  calls[0]?.answer();
  await expect.poll(() => onReply.mock.calls.length).toBe(1);
  change();
  expect(calls).toHaveLength(1);
  page.hidden = false;
  page.dispatchEvent(new Event('visibilitychange'));
  await expect.poll(() => calls.length).toBe(2);
});

test('costly reads take turns, hold up no other, and are dropped with their screen', async () => {
  const { watch, calls, asked } = setUp();
  const costly = { costly: true };
  watch('attention.list', {}, () => {}, costly);
  const leave = watch('apps.list', {}, () => {}, costly);
  watch('inbox.list', {}, () => {}, costly);
  await expect.poll(asked).toEqual(['attention.list']);
  watch('topics.list', {}, () => {});
  leave();
  calls[0]?.answer();
  await expect.poll(asked).toEqual(['attention.list', 'topics.list', 'inbox.list']);
});
