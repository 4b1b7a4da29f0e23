import type { ElectronApplication, Page } from '@playwright/test';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import net from 'node:net';
import { createTopic, grant, produce, testBroker, testUser, unique } from '../support/broker.ts';
import { filesHolding } from '../support/scratch.ts';
import { startPasswordSsh } from '../support/ssh-stand-in.ts';
import { expect, openTopic, sandboxConfig, test } from './support/app.ts';
import { expectAccessible } from './support/checks.ts';

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const field = (page: Page, label: string) => page.getByLabel(label, { exact: true });
const choose = (page: Page, name: string) => page.getByRole('radio', { name, exact: true }).click();
const panel = (page: Page) => page.getByRole('complementary', { name: 'Connection test' });
const step = (page: Page, name: string) => panel(page).getByRole('listitem', { name });
const title = (page: Page) => page.getByRole('heading', { level: 1 });

async function startFrom(page: Page, address: string) {
  await page.getByLabel('enter a broker address').fill(address);
  await button(page, 'Continue').click();
}

async function pick(page: Page, buttonName: string, path: string) {
  const chooser = page.waitForEvent('filechooser');
  await button(page, buttonName).click();
  await (await chooser).setFiles(path);
}

/** Through Chromium's own drag and drop, since a file that a script makes has no path. */
async function drop(page: Page, path: string) {
  const { x, y } = (await page.getByText('Drop a').boundingBox())!;
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await session.send('Input.dispatchDragEvent', { type, x: x + 5, y: y + 5, data });
}

/** Chromium gives a paste event no text until it has heard that the clipboard changed, so this may paste again. */
async function pasteConfig(app: ElectronApplication, page: Page, text: string) {
  await app.evaluate(({ clipboard }, text) => clipboard.writeText(text), text);
  await expect(async () => {
    await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.webContents.paste());
    await expect(page.getByText('Read the pasted config')).toBeVisible({ timeout: 3000 });
  }).toPass({ timeout: 30_000 });
}

async function openSettings(page: Page, cluster: string) {
  await page.getByRole('navigation').getByRole('link', { name: cluster }).click();
  await button(page, 'Edit connection').first().click();
  await expect(title(page)).toHaveText(`Edit ${cluster}`);
}

test('a new user drops a config, tests it and lands on the topics', async ({ newLaptop }) => {
  const laptop = newLaptop();
  const { page } = await laptop.open();
  await expect(page.getByText('Welcome to Headwater')).toBeVisible();
  await expectAccessible(page, '.connect');

  const notes = test.info().outputPath('notes.txt');
  writeFileSync(notes, 'Ask Ana for the password');
  await pick(page, 'Choose a config…', notes);
  await expect(page.getByRole('alert')).toContainText('not a Kafka client config');

  await drop(page, sandboxConfig());
  await expect(field(page, 'User name')).toHaveValue('operator');
  await expect(field(page, 'Password')).toHaveText('Stays in client.properties');
  await field(page, 'Name').fill('shop');
  await field(page, 'Environment').fill('production');
  await choose(page, 'red');
  await page.getByText('Sends no write at all').click();
  await button(page, 'Test').click();
  await expect(panel(page)).toContainText('The connection works');
  await expect(step(page, 'Login: passed')).toContainText('Logged in as operator');
  await expectAccessible(page, '.connect');
  expect(await laptop.cli('cluster', 'list')).toEqual([]);

  await button(page, 'Connect').click();
  await expect(title(page)).toHaveText('Topics');
  await expect(page.getByRole('grid').getByRole('link').first()).toBeVisible();
  expect(await laptop.cli('cluster', 'list')).toMatchObject([
    {
      name: 'shop',
      color: 'red',
      environment: 'production',
      mode: 'read-only',
      security: { sasl: { password: { from: 'config', path: sandboxConfig() } } },
    },
  ]);
});

test('each failed step names its cure, until mutual TLS works', async ({ newLaptop }) => {
  const { mutualTls, certificates } = testBroker();
  const { page } = await newLaptop().open();
  await startFrom(page, 'not an address!');
  await field(page, 'Name').fill('');
  await button(page, 'Connect').click();
  await expect(field(page, 'Name')).toBeFocused();
  await expect(field(page, 'Name')).toHaveAccessibleDescription('A connection needs a name.');
  await field(page, 'Name').fill('secure');
  await button(page, 'Connect').click();
  await expect(field(page, 'Brokers')).toHaveAccessibleDescription(/not of the form host:port/);

  await field(page, 'Brokers').fill(mutualTls);
  await button(page, 'Test').click();
  await expect(step(page, 'TLS handshake: failed')).toContainText(/turn (on TLS|TLS on)/i);
  await expect(step(page, 'Login: not run')).toBeVisible();

  await choose(page, 'TLS');
  await expect(panel(page)).toContainText('The settings have changed');
  await pick(page, 'Browse: CA or truststore', certificates.ca.jks);
  await button(page, 'Test').click();
  await expect(step(page, 'TLS handshake: failed')).toContainText('client certificate');

  await choose(page, 'Mutual TLS');
  await pick(page, 'Browse: Client certificate', certificates.client.pkcs12);
  await button(page, 'Test').click();
  await expect(step(page, 'Credentials: failed')).toContainText('needs a password');

  await field(page, 'Keystore password').fill(certificates.password);
  await button(page, 'Test').click();
  await expect(panel(page)).toContainText('The connection works');
  await expect(step(page, 'Advertised brokers: passed')).toContainText(testBroker().clusterId);
});

test('a test that hangs can be stopped, which closes its sockets', async ({ newLaptop }) => {
  const sockets = new Set<net.Socket>();
  const silent = net.createServer((socket) => {
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket)).on('error', () => {});
    socket.resume();
  });
  await once(silent.listen(0, '127.0.0.1').unref(), 'listening');
  const { page } = await newLaptop().open();
  await startFrom(page, `127.0.0.1:${(silent.address() as net.AddressInfo).port}`);
  await button(page, 'Test').click();
  await expect(step(page, 'TLS handshake: running')).toBeVisible();
  await button(page, 'Stop').click();
  await expect(step(page, 'TLS handshake: stopped')).toBeVisible();
  await expect.poll(() => sockets.size).toBe(0);
  silent.close();
});

test('with no keychain a pasted password stays off the disk, and is asked for again', async ({
  newLaptop,
}) => {
  const { username, password } = testUser(9);
  const laptop = newLaptop();
  const first = await laptop.open();
  await expect(first.page.getByText('Welcome to Headwater')).toBeVisible();
  await pasteConfig(
    first.app,
    first.page,
    `bootstrap.servers=${testBroker().saslPlaintext}\r\nsecurity.protocol=sasl_plaintext\r\nsasl.mechanisms=PLAIN\r\nsasl.username=${username}\r\nsasl.password=${password}\r\n`,
  );
  await expect(field(first.page, 'Password')).toHaveAccessibleDescription(/in memory until Headwater quits/);
  await button(first.page, 'Connect').click();
  await expect(title(first.page)).toHaveText('Topics');
  await expect
    .poll(() => laptop.cli('cluster', 'list'))
    .toMatchObject([{ clusterId: testBroker().clusterId }]);
  await first.app.close();

  const { app, page } = await laptop.open();
  await openSettings(page, 'local');
  await expect(field(page, 'Password')).toHaveAccessibleDescription(/Enter it again/);
  await field(page, 'Password').fill('hunter2');
  await button(page, 'Test').click();
  await expect(step(page, 'Login: failed')).toBeVisible();
  await expect(panel(page)).not.toContainText('hunter2');
  await field(page, 'Password').fill(password);
  await button(page, 'Save').click();
  await openSettings(page, 'local');
  await expect(field(page, 'Password')).toHaveText('In memory until Headwater quits');
  await button(page, 'Test').click();
  await expect(step(page, 'Login: passed')).toBeVisible();
  await app.close();
  // Chromium's profile is in the data folder too, and keeps text as UTF-16.
  for (const secret of [password, 'hunter2'].flatMap((text) => [text, [...text].join('\0')]))
    expect(filesHolding(laptop.dataDir, secret)).toEqual([]);
});

test('a second cluster joins the workspace of the first, which then cannot be removed', async ({
  newLaptop,
}) => {
  const { plaintext, ssl, certificates } = testBroker();
  const laptop = newLaptop();
  await laptop.cli('cluster', 'add', 'hub', '--bootstrap', plaintext);
  const { page } = await laptop.open();
  await button(page, 'Connect a cluster').click();
  await button(page, 'Paste…').click();
  await field(page, 'Config').fill(`bootstrap.servers=${ssl}\nsecurity.protocol=SSL\nacks=all`);
  await button(page, 'Read config').click();
  await expect(page.getByText('Not used: acks.')).toBeVisible();
  await field(page, 'CA or truststore').fill(readFileSync(certificates.ca.cert, 'utf8'));
  await expect(field(page, 'Source: CA or truststore')).toHaveValue('value');
  await field(page, 'Kept on').selectOption('hub');
  await field(page, 'Name').fill('hub');

  await page.getByRole('navigation').getByRole('link', { name: 'Topics' }).click();
  await button(page, 'Connect a cluster').click();
  await button(page, 'Connect').click();
  await expect(field(page, 'Name')).toHaveAccessibleDescription(/already a cluster named hub/);
  await field(page, 'Name').fill('edge');
  await button(page, 'Connect').click();
  await expect(title(page)).toHaveText('Topics');

  await openSettings(page, 'hub');
  await field(page, 'Name').fill('core');
  await button(page, 'Save').click();
  await expect(title(page)).toHaveText('Topics');
  await button(page, 'Back').click();
  await expect(title(page)).toHaveText('core');
  await openSettings(page, 'core');
  expect(await laptop.cli('cluster', 'list')).toMatchObject([
    { name: 'core' },
    { name: 'edge', governanceCluster: 'core' },
  ]);
  expect(await laptop.cli('cluster', 'test', 'edge')).toContainEqual(
    expect.objectContaining({ step: 'tls', state: 'ok' }),
  );
  await button(page, 'Remove…').click();
  await page.getByLabel('to confirm').fill('core');
  await button(page, 'Remove').click();
  await expect(page.getByRole('dialog')).toContainText('core holds the governance topic of edge');
});

test('removing a cluster warns of the edits that were never published', async ({ newLaptop }) => {
  const { username, password } = testUser(10);
  const topic = await createTopic(unique('orders'));
  await grant(username, { topic, operations: ['DESCRIBE'] });
  const passwordFile = test.info().outputPath('password');
  writeFileSync(passwordFile, password);
  const laptop = newLaptop();
  const login = ['--sasl', 'PLAIN', '--username', username, '--password-file', passwordFile];
  await laptop.cli('cluster', 'add', 'staging', '--bootstrap', testBroker().saslPlaintext, ...login);
  await expect(laptop.cli('tag', topic, 'PII')).rejects.toMatchObject({ code: 1 });

  const { page } = await laptop.open();
  // This login may not read the governance topic either, so nothing is known to be unset.
  await expect(page.getByRole('main')).toContainText('tags and descriptions on staging are unknown');
  await page.getByRole('link', { name: topic }).click();
  await expect(button(page, 'Owner: unknown')).toBeVisible();
  await page.getByRole('link', { name: 'See why' }).first().click();
  await page.getByRole('tab', { name: 'Conflicts' }).click();
  await expect(page.getByRole('tabpanel')).toContainText('has not been read');

  await openSettings(page, 'staging');
  await button(page, 'Remove…').click();
  await expect(page.getByRole('dialog')).toContainText('1 edit has not been published');
  await expect(button(page, 'Remove')).toBeDisabled();
  await page.getByLabel('to confirm').fill('staging');
  await button(page, 'Remove').click();
  await expect(page.getByText('Welcome to Headwater')).toBeVisible();
  expect(await laptop.cli('cluster', 'list')).toEqual([]);

  await laptop.cli('cluster', 'add', 'again', '--bootstrap', testBroker().saslPlaintext, ...login);
  expect(await laptop.cli('search', 'tag:PII')).toMatchObject([{ name: topic }]);
});

test('a preset fills the form in, and an SSH server is trusted by its fingerprint', async ({ newLaptop }) => {
  const { admin, saslSsl, certificates } = testBroker();
  const topic = await createTopic(unique('tunnelled'));
  await produce(topic, ['from afar']);
  const laptop = newLaptop();
  const [{ page }, server] = await Promise.all([laptop.open(), startPasswordSsh('hunter2')]);
  try {
    await button(page, 'Azure Event Hubs').click();
    await expect(field(page, 'User name')).toHaveValue('$ConnectionString');
    await field(page, 'Platform').selectOption('Amazon MSK');
    await field(page, 'Name').fill('far');
    await field(page, 'Brokers').fill(saslSsl);
    await button(page, 'Connect').click();
    await expect(field(page, 'Region')).toBeFocused();

    await field(page, 'Platform').selectOption('Strimzi');
    await field(page, 'CA or truststore').fill(certificates.ca.cert);
    await field(page, 'User name').fill(admin.username);
    await field(page, 'Password').fill(admin.password);
    await field(page, 'Governance topic').fill(unique('_headwater'));
    await choose(page, 'SSH tunnel');
    await field(page, 'SSH server').fill(`ana@${server.address}`);
    await field(page, 'Log in with').selectOption('A password');
    await field(page, 'SSH password').fill('hunter2');
    const knownHosts = test.info().outputPath('known_hosts');
    writeFileSync(knownHosts, '');
    await field(page, 'Known hosts').fill(knownHosts);
    await button(page, 'Test').click();
    await expect(step(page, 'Tunnel: failed')).toContainText(server.fingerprint);
    await expectAccessible(page, '.connect');
    await button(page, 'Trust this key').click();
    await expect(panel(page)).toContainText('The connection works');
    await expect(field(page, 'Host key')).toHaveValue(server.fingerprint);

    await button(page, 'Connect').click();
    await expect(page.getByRole('grid', { name: 'Topics' })).toBeVisible();
    await openTopic(page, topic, 'Messages');
    await expect(page.getByRole('grid', { name: 'Messages' })).toContainText('from afar');
    expect(server.forwarded).toContain(saslSsl);
    expect(filesHolding(laptop.dataDir, 'hunter2')).toEqual([]);
  } finally {
    server.stop();
  }
});
