import { expect, test } from 'vitest';
import { passingProblem } from '../../../shared/problem.ts';
import { ServiceConfig } from '../../../shared/service/config.ts';
import { Reporter } from './reporter.ts';
import { startingOffset } from './start.ts';
import { stateOf } from './status.ts';

const at = (seconds: number) => new Date(seconds * 1000).toISOString();

test('a missing report is silence only if the topic was read since', () => {
  const signs = { reportedAt: at(0), failingSince: null, members: null, readAt: at(1) };
  expect([
    stateOf(signs, at(600)),
    stateOf({ ...signs, failingSince: at(0) }, at(600)),
    stateOf({ ...signs, members: 0 }, at(5)),
    stateOf({ ...signs, readAt: at(700) }, at(700)),
    stateOf(signs, at(700)),
    stateOf({ ...signs, readAt: null }, at(5)),
  ]).toEqual(['running', 'failing', 'stopped', 'silent', 'unknown', 'unknown']);
});

test('in ten minutes an idle or a failing destination reports twice, and a busy one every ten seconds', () => {
  function reports(eachSecond: (reporter: Reporter) => void): number {
    let [second, count] = [0, 0];
    const reporter = new Reporter(() => at(second), undefined);
    for (; second < 600; second++) {
      eachSecond(reporter);
      const position = { topicId: 'a', offset: String(second) };
      const due = reporter.due({ name: 'a', type: 'webhook', instance: 'one', deadLetters: 0, position });
      if (due) reporter.told(due);
      count += Number(due !== null);
    }
    return count;
  }
  expect(reports(() => {})).toBe(2);
  expect(reports((reporter) => reporter.failed('send', passingProblem('down', 'Down.', '')))).toBe(2);
  expect(reports((reporter) => reporter.stamp('lastDeliveryAt'))).toBe(60);
});

test("it goes on from its group's offset, then from its last report, and begins a new topic at its start", () => {
  const known = {
    topicId: 'a',
    committed: 7n,
    reported: { topicId: 'a', offset: '5' },
    fresh: { topicId: 'a', offset: 9n },
  };
  expect([
    startingOffset(known),
    startingOffset({ ...known, committed: null }),
    startingOffset({ ...known, committed: null, reported: undefined }),
    startingOffset({ ...known, topicId: 'b' }),
    startingOffset({ ...known, topicId: 'b', committed: null, reported: undefined }),
  ]).toEqual([7n, 5n, 9n, null, null]);
});

test('the config refuses a secret in plain text, a login in an address and a name used twice', () => {
  const hook = { name: 'a', type: 'webhook', url: 'https://hook.invalid', secret: { env: 'KEY' } };
  const complaint = (...destinations: object[]) =>
    ServiceConfig.safeParse({ destinations }).error?.issues.map(({ path }) => path.join('.'));
  expect(complaint(hook)).toBeUndefined();
  expect(complaint({ ...hook, secret: 'whsec_abc' })).toEqual(['destinations.0.secret']);
  expect(complaint({ ...hook, url: 'https://ana:pw@hook.invalid' })).toEqual(['destinations.0.url']);
  expect(complaint({ ...hook, type: 'mail' })).toEqual(['destinations.0.type']);
  expect(complaint(hook, hook)).toEqual(['destinations.1.name']);
});
