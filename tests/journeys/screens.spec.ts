import type { Page } from '@playwright/test';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { prepareWorkspace } from '../../scripts/demo/workspace.ts';
import { ROOT } from '../../scripts/setup/boot/paths.js';
import { kafkaId } from '../../shared/ids.ts';
import { expect, runningSandbox, sandboxConfig, test, type Laptop } from '../e2e/support/app.ts';
import {
  axeFindings,
  blankFindings,
  filterFindings,
  fitFindings,
  inventions,
  keepPicture,
  keyboardFindings,
} from '../e2e/support/checks.ts';
import { serveSubject } from '../e2e/support/registry.ts';
import {
  addSandbox,
  enginePidOf,
  goTo,
  openEntity,
  openFirstRow,
  openSmallWindow,
  rows,
  title,
  whileHalted,
  type Window,
} from '../e2e/support/screens.ts';
import { freePorts, startOwnBroker } from '../support/broker.ts';
import { loadingFindings } from './sweep/loading.ts';
import { enterSection, sectionLinks, walkSections, walkTabs, type Visit } from './sweep/walk.ts';

test.setTimeout(600_000);

type Opener = (window: Window, clusterId: string) => Promise<void>;

const firstRowOf =
  (section: string, table: string): Opener =>
  ({ page }) =>
    openFirstRow(page, section, table);

const KAFKA_PAGES: Record<string, Opener> = {
  topic: (window, id) => openEntity(window, kafkaId(id, 'topic', 'orders.created'), 'orders.created'),
  group: (window, id) => openEntity(window, kafkaId(id, 'group', 'analytics-etl'), 'analytics-etl'),
  principal: (window, id) => openEntity(window, kafkaId(id, 'principal', 'User:analytics'), 'User:analytics'),
  entity: (window, id) =>
    openEntity(window, `${kafkaId(id, 'topic', 'orders.created')}#value.customer.email`, /email$/),
};

const DECLARED_PAGES: Record<string, Opener> = {
  app: (window) => openEntity(window, 'app://checkout-service', 'checkout-service'),
  team: (window) => openEntity(window, 'team://checkout', 'checkout'),
  term: (window) => openEntity(window, 'term://Order', 'Order'),
  policy: (window) => openEntity(window, 'policy://safe-profiles', 'safe-profiles'),
};

/** A link leads to these whether or not the cluster has them. */
const LINKED_PAGES = { ...KAFKA_PAGES, ...DECLARED_PAGES };

/** The pages that the sidebar does not list, by their routes' names. */
const OTHER_PAGES: Record<string, Opener> = {
  ...LINKED_PAGES,
  'app that is a connector': (window) => openEntity(window, 'app://crm-contacts-sink', 'crm-contacts-sink'),
  'entity in a store': firstRowOf('Stores', 'Tables and indexes'),
  producer: firstRowOf('Producers', 'Producers'),
  subject: firstRowOf('Schemas', 'Subjects'),
  connect: ({ page }) =>
    page.getByRole('navigation').getByRole('button', { name: 'Connect a cluster' }).press('Enter'),
};

const clusterIdOf = async (laptop: Laptop) => (await laptop.cli('cluster', 'list'))[0].clusterId;

async function walkPages(window: Window, laptop: Laptop, pages: Record<string, Opener>, visit: Visit) {
  const clusterId = await clusterIdOf(laptop);
  for (const [name, open] of Object.entries(pages)) {
    await open(window, clusterId);
    await walkTabs(window.page, name, visit);
  }
}

/** The demo's shop, with a registry. */
async function furnish(laptop: Laptop) {
  await addSandbox(laptop);
  await prepareWorkspace(laptop.dataDir, await runningSandbox());
  const id = { name: 'id', type: 'string' };
  const registry = await serveSubject('refunds-value', [[id], [id, { name: 'total', type: 'double' }]]);
  const token = join(laptop.dataDir, 'registry-token');
  writeFileSync(token, 't0ken');
  await laptop.cli('cluster', 'edit', 'shop', '--registry', registry, '--registry-token-file', token);
}

const closedAddress = async () => `127.0.0.1:${(await freePorts('closed')).closed}`;

type Check = (page: Page, screen: string) => Promise<string[]>;

/** Adds to `findings` what the checks find on a screen. In every state it must fit, and not be blank. */
const inspector =
  (page: Page, state: string, findings: string[], ...checks: Check[]): Visit =>
  async (screen) => {
    await keepPicture(page, state, screen);
    for (const check of [fitFindings, blankFindings, ...checks])
      findings.push(...(await check(page, screen)).map((finding) => `${state}: ${screen}: ${finding}`));
  };

async function openDialogs(
  window: Window,
  laptop: Laptop,
  check: (screen: string, part: string) => Promise<void>,
) {
  const { page } = window;
  const press = (name: string | RegExp) => page.getByRole('button', { name, exact: true }).first().click();
  await KAFKA_PAGES.topic!(window, await clusterIdOf(laptop));
  await page.getByRole('tab', { name: 'Messages' }).click();
  for (const at of [0, 1]) await rows(page, 'Messages').nth(at).getByRole('checkbox').click();
  for (const opener of [/^Compare/, /^Columns/, /^Decoding/, /^Export/, /masked$/, /^Arrange/]) {
    await press(opener);
    await expect(page.getByRole('dialog')).toBeVisible();
    await check(opener.source, '[role=dialog]');
    await page.keyboard.press('Escape');
  }
  for (const name of [/masked$/, 'Reveal…', 'Reveal']) await press(name);
  await rows(page, 'Messages').first().click();
  await expect(page.getByRole('complementary', { name: 'Record' })).toContainText('@');
  await check('revealed record', 'main');
  await page.keyboard.press('Control+k');
  await page.keyboard.type('orders');
  await expect(page.getByRole('option').first()).toContainText('orders');
  await check('palette', '[role=dialog]');
  await page.keyboard.press('Escape');

  await goTo(page, 'Sources');
  await page.getByRole('tab', { name: 'Connect and Prometheus' }).click();
  await press('Add a server…');
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Address').fill(`http://${await closedAddress()}`);
  await dialog.getByRole('button', { name: 'Test' }).click();
  await expect(dialog.getByRole('alert')).toBeVisible();
  await check('a server that failed its test', '[role=dialog]');
  await dialog.getByLabel('Address').fill('http://127.0.0.1:');
  await expect(dialog.getByRole('alert'), 'The failure was about another address').toHaveCount(0);
  await page.keyboard.press('Escape');
}

async function offlineFindings(page: Page, screen: string) {
  const banner = page.getByRole('alert').filter({ hasText: 'shop is not connected' });
  const isSaid = (await banner.getByRole('button', { name: 'Check connection' }).count()) === 1;
  return isSaid || screen === 'connect' ? [] : ['it does not say that the cluster is out of reach'];
}

test('every screen fits, works from the keyboard and passes axe in both themes; offline, each says so, and none speaks before its answer', async ({
  newLaptop,
}) => {
  const laptop = newLaptop();
  await furnish(laptop);
  const window = await openSmallWindow(laptop);
  const { page } = window;

  const listed = await sectionLinks(page).evaluateAll((links) =>
    links.map((link: any) => link.hash.slice(1)),
  );
  const routes = readFileSync(join(ROOT, 'renderer/shell/pages.tsx'), 'utf8').match(/(?<=case ')\w+/g);
  const walked = [...listed, ...Object.keys(OTHER_PAGES).map((name) => name.split(' ')[0])];
  expect(new Set(walked), 'A new page needs a place in the sidebar or in OTHER_PAGES').toEqual(
    new Set(routes),
  );

  await page.emulateMedia({ colorScheme: 'light' });
  const findings: string[] = [];
  async function check(screen: string, part: string) {
    const axe = () => axeFindings(page, screen, part);
    await inspector(page, 'live', findings, keyboardFindings, axe)(screen);
  }
  async function visit(screen: string) {
    // The sidebar is the same on all.
    await check(screen, screen === 'Home' ? 'html' : 'main');
    findings.push(...(await filterFindings(page)).map((finding) => `${screen}: ${finding}`));
  }
  await openDialogs(window, laptop, check);
  await walkSections(page, visit);
  await walkPages(window, laptop, OTHER_PAGES, visit);
  expect.soft(findings.splice(0)).toEqual([]);

  await laptop.cli('cluster', 'edit', 'shop', '--bootstrap', await closedAddress());
  await page.keyboard.press('Control+r');
  await expect(page.getByRole('navigation')).toContainText('Not connected');
  // With the cluster gone, the answers are the same each time.
  const whileLoading = loadingFindings(await enginePidOf(window.app));
  const visitOffline = inspector(page, 'offline', findings, offlineFindings, whileLoading);
  await walkPages(window, laptop, OTHER_PAGES, visitOffline);
  await walkSections(page, visitOffline);
  await goTo(page, 'Topics');
  await expect(page.getByRole('alert')).toContainText('This is what it showed');
  await expect(rows(page, 'Topics').filter({ hasText: 'billing.invoices' })).toContainText('payments');
  expect(findings).toEqual([]);
});

test('no screen invents an answer while the engine is silent, or of a cluster that was never reached', async ({
  newLaptop,
}) => {
  const laptop = newLaptop();
  await laptop.cli('cluster', 'add', 'shop', '--bootstrap', await closedAddress());
  const { app, page } = await openSmallWindow(laptop);
  await expect(page.getByRole('navigation')).toContainText('Not connected');
  const findings: string[] = [];

  const waiting: string[] = [];
  await whileHalted(await enginePidOf(app), async () => {
    for (const link of (await sectionLinks(page).all()).toReversed()) {
      const section = await enterSection(page, link);
      await expect(title(page)).toHaveText(section);
      if (await page.locator('main .loading').count()) waiting.push(section);
      await inspector(page, 'silent', findings, inventions)(section);
    }
  });
  expect(waiting).toEqual(expect.arrayContaining(['Home', 'Producers', 'Lineage', 'Access', 'Topics']));

  const visit = inspector(page, 'never', findings, offlineFindings, inventions);
  await walkSections(page, visit);
  await walkPages({ app, page }, laptop, DECLARED_PAGES, visit);
  expect(findings).toEqual([]);
});

/** What stands in for the content of each screen that has none. */
async function absencesIn(page: Page, state: string, walk: (visit: Visit) => Promise<void>) {
  const [findings, said] = [[] as string[], {} as Record<string, string>];
  await walk(async (screen) => {
    await inspector(page, state, findings)(screen);
    said[screen] = (await page.locator('main .empty-state').allTextContents()).join(' ');
  });
  expect.soft(findings).toEqual([]);
  return said;
}

test('a login with few rights is told what it may not see, and whom to ask', async ({ newLaptop }) => {
  const laptop = newLaptop();
  await laptop.cli(
    'cluster',
    'add',
    'shop',
    '--config',
    sandboxConfig('viewer'),
    '--governance-topic',
    'private.notes',
  );
  const window = await openSmallWindow(laptop);
  const said = await absencesIn(window.page, 'denied', async (visit) => {
    await walkSections(window.page, visit);
    await walkPages(window, laptop, LINKED_PAGES, visit);
  });
  const denied = [
    'ACLs',
    'Quotas',
    'Access, Audit',
    'Access, Check',
    'Access, Matrix',
    'topic, Messages',
    'topic, Producers',
    'topic, Access',
    'principal, Overview',
  ];
  for (const screen of denied)
    expect.soft(said[screen], screen).toMatch(/not allowed.*Ask a Kafka administrator/);
  expect.soft(said['entity, Overview']).toContain('Its topic has not been sampled');
  const unread = [
    'Applications, Applications',
    'Applications, Teams',
    'Policies, Policies',
    'Quality',
    'Glossary, Terms',
    'Personal data, Leaks',
    'Governance, Activity',
    'topic, Sensitivity',
    'topic, History',
    'entity, Sensitivity',
    'app, Overview',
    'team, Overview',
    'term, Overview',
    'policy',
  ];
  for (const screen of unread) expect.soft(said[screen], screen).toMatch(/has not been read.*not allowed/);
});

const BARE_PAGES: Record<string, Opener> = {
  'new topic': (window, id) => openEntity(window, kafkaId(id, 'topic', 'fresh'), 'fresh'),
  'new app': (window) => openEntity(window, 'app://idle', 'idle'),
};

test('an empty cluster is called empty, and not unknown', async ({ newLaptop }) => {
  const broker = await startOwnBroker({ authorizer: true });
  try {
    const laptop = newLaptop();
    await laptop.cli('cluster', 'add', 'shop', '--bootstrap', broker.bootstrap);
    const window = await openSmallWindow(laptop);
    const said = await absencesIn(window.page, 'empty', async (visit) => {
      await walkSections(window.page, visit);
      await walkPages(window, laptop, LINKED_PAGES, visit);

      await broker.createTopic('fresh');
      const registration = join(laptop.dataDir, 'idle.yaml');
      writeFileSync(registration, 'name: idle');
      await laptop.cli('app', 'register', registration);
      await laptop.cli('sync');
      await goTo(window.page, 'Topics');
      await expect(rows(window.page, 'Topics').filter({ hasText: 'fresh' })).toBeVisible();
      await walkPages(window, laptop, BARE_PAGES, visit);
    });
    expect(
      Object.entries(said).filter(([, text]) =>
        /unknown|not been read|not allowed|Clear the filter/.test(text),
      ),
    ).toEqual([]);
    expect(said).toMatchObject({
      Topics: expect.stringContaining('No topics are visible'),
      ACLs: expect.stringContaining('No ACLs'),
      Producers: expect.stringContaining('No producer has been seen'),
      'Applications, Applications': expect.stringContaining('Open the inbox'),
      'topic, Overview': expect.stringContaining('This topic is not visible'),
      'group, Overview': expect.stringContaining('This group is not visible'),
      'principal, Overview': expect.stringContaining('No ACL names this principal'),
      'app, Overview': expect.stringContaining('not in the catalog'),
      'team, Overview': expect.stringContaining('It owns no application'),
      'term, Overview': expect.stringContaining('not in the glossary'),
      policy: expect.stringContaining('The team has no such policy'),
      'new topic, Consumers': expect.stringContaining('No visible group reads this topic'),
      'new topic, Access': expect.stringContaining('No ACL covers this topic'),
      'new app, Groups': expect.stringContaining('It claims no visible group'),
      'new app, Flows': expect.stringContaining('Nothing flows through it'),
    });
  } finally {
    await broker.dispose();
  }
});
