import { expect, test } from 'vitest';
import { assign } from './assign.ts';
import { decodeSubscription, encodeSubscription, type Place } from './protocol.ts';

const places = (count: number, topic = 'audit') =>
  Array.from({ length: count }, (_, partition) => ({ topic, partition }));
const member = (instance: string, owned: Place[] = [], topics = ['audit']) =>
  [`id-${instance}`, { instance, topics, owned }] as const;

test('shares partitions evenly, each among those that subscribe to its topic', () => {
  const members = new Map([member('a'), member('b'), member('c', [], ['audit', 'other'])]);
  const given = assign('g', members, [...places(7), ...places(1, 'other')]);
  const audit = [...given.values()].map((own) => own.filter(({ topic }) => topic === 'audit'));
  expect(audit.map((own) => own.length).sort()).toEqual([2, 2, 3]);
  expect(audit.flat().sort((a, b) => a.partition - b.partition)).toEqual(places(7));
  expect(given.get('id-c')).toContainEqual({ topic: 'other', partition: 0 });
});

test('groups of one partition spread over the instances, and only those of an instance that left move', () => {
  const holders = (...names: string[]) =>
    Array.from({ length: 60 }, (_, group) => {
      const given = assign(`group-${group}`, new Map(names.map((name) => member(name))), places(1));
      return [...given].find(([, own]) => own.length > 0)?.[0];
    });
  const [three, two] = [holders('a', 'b', 'c'), holders('b', 'a')];
  for (const id of ['id-a', 'id-b', 'id-c'])
    expect(three.filter((each) => each === id).length).toBeGreaterThan(10);
  expect(three.filter((holder, group) => holder !== 'id-c' && holder !== two[group])).toEqual([]);
});

test('a partition that must move is given to nobody until its owner has let it go', () => {
  const first = assign('g', new Map([member('a', places(4)), member('b')]), places(4));
  expect([first.get('id-a')?.length, first.get('id-b')]).toEqual([2, []]);
  const second = assign('g', new Map([member('a', first.get('id-a')), member('b')]), places(4));
  expect(second.get('id-a')).toEqual(first.get('id-a'));
  expect(second.get('id-b')).toHaveLength(2);
});

test('a subscription survives the wire, and rubbish subscribes to nothing', () => {
  const subscription = {
    instance: 'pod-ä',
    topics: ['a', 'b'],
    owned: [...places(2, 'a'), ...places(1, 'b')],
  };
  expect(decodeSubscription(encodeSubscription(subscription))).toEqual(subscription);
  expect(decodeSubscription(Buffer.from([0, 1, 0]))).toEqual({ instance: '', topics: [], owned: [] });
});
