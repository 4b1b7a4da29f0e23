import { parse } from 'csv-parse/sync';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { requireSettings } from '../../scripts/sandbox/settings.ts';
import { httpUrl, portOf, postgresFiles, postgresLogin, STEWARD } from '../../scripts/sandbox/stores.ts';
import { psql } from '../../scripts/servers/postgres.ts';
import { expect, openTopic, test } from '../e2e/support/app.ts';
import { expectAccessible } from '../e2e/support/checks.ts';
import { chooseFile } from '../e2e/support/files.ts';
import { addSandbox, goTo, rows, title, toast } from '../e2e/support/screens.ts';

const TOPIC = 'customers.profiles';
const TABLE = 'shop/crm.contacts';

test('a finding is accepted, followed through Connect into PostgreSQL, and reported', async ({
  newLaptop,
}) => {
  test.slow();
  const dir = process.env.HEADWATER_TEST_SANDBOX!;
  const settings = requireSettings(dir);
  const laptop = newLaptop('dana');
  await addSandbox(laptop);
  await laptop.cli(
    'store',
    'add',
    'shop',
    `postgres://${STEWARD}@127.0.0.1:${portOf(settings, 'postgres')}/shop`,
    '--password-file',
    postgresFiles(dir).passwordFile,
  );
  await laptop.cli('endpoint', 'add', 'connect', httpUrl(settings, 'connect'));
  const { app, page } = await laptop.open({ atHome: true });

  await goTo(page, 'Personal data');
  await page.getByRole('button', { name: 'Scan all topics' }).click();
  await expect(toast(page, 'to review')).toBeVisible({ timeout: 90_000 });
  for (const field of ['email', 'phone', 'dateOfBirth']) {
    await page.getByRole('textbox', { name: 'Filter the findings' }).fill(`${TOPIC} value.${field}`);
    await expect(rows(page, 'Findings')).toHaveText([new RegExp(`value.${field}`)]);
    await page.getByRole('button', { name: /^Accept/ }).click();
    await expect(toast(page, `Accepted value.${field}`)).toBeVisible();
  }

  await openTopic(page, TOPIC, 'Sensitivity');
  const goesTo = (path: string) =>
    page
      .getByRole('listitem', { name: `PII in ${path}` })
      .getByRole('list', { name: 'Goes to' })
      .getByRole('listitem');
  await expect(goesTo('value.phone')).toHaveText([/crm\.contacts#phonemaskedthrough crm-contacts-sink/]);
  await expect(goesTo('value.dateOfBirth')).toHaveText([/crm\.contactsdroppedthrough crm-contacts-sink/]);
  await expect(goesTo('value.email')).toHaveText([
    /crm\.contacts#email_addressnot clearedthrough crm-contacts-sink/,
    /crm\.newsletter_audience#email_address/,
  ]);
  await expectAccessible(page);

  // PostgreSQL itself says what arrived, and who may read it.
  const ask = (sql: string) => psql(postgresLogin(settings), sql);
  expect(
    await ask(`SELECT bool_and(email_address LIKE '%@%'), bool_and(phone = '***') FROM crm.contacts`),
  ).toEqual(['t|t']);
  expect(
    await ask(
      `SELECT count(*) FROM information_schema.columns WHERE table_name = 'contacts' AND column_name ILIKE '%birth%'`,
    ),
  ).toEqual(['0']);
  const mayRead = (role: string) =>
    `has_column_privilege('${role}', 'crm.contacts', 'email_address', 'SELECT')`;
  expect(await ask(`SELECT ${mayRead('contractor_temp')}, ${mayRead('analysts')}`)).toEqual(['t|f']);

  await page.getByRole('link', { name: `${TABLE}#email_address` }).click();
  await expect(title(page)).toHaveText('crm.contacts#email_address');
  await expect(page.getByRole('list', { name: 'Comes from' })).toContainText(`${TOPIC}#value.email`);
  await expect(rows(page, 'Readers').filter({ hasText: 'contractor_temp' })).toContainText('not cleared');
  await expect(rows(page, 'Readers').filter({ hasText: 'analysts' })).toHaveCount(0);

  await goTo(page, 'Personal data');
  await page.getByRole('tab', { name: 'Leaks' }).click();
  const leak = page
    .getByRole('list', { name: 'Leaks' })
    .getByRole('listitem')
    .filter({ hasText: `PII reaches ${TABLE}` });
  await expect(leak).toContainText('email_address comes from customers.profiles');
  await expectAccessible(page);
  await expect(laptop.cli('leaks', '--cached', '--certain')).rejects.toMatchObject({
    code: 3,
    stdout: expect.stringContaining(`PII reaches ${TABLE}`),
  });
  await leak.getByRole('button', { name: 'Accept…' }).click();
  await page.getByRole('textbox', { name: 'Reason' }).fill('<b>Contract</b> 7 covers it');
  await page.keyboard.press('Enter');
  await expect(leak).toHaveCount(0);

  await page.getByRole('radio', { name: /^Permitted/ }).click();
  const agents = page.getByRole('listitem').filter({ hasText: 'Role shop/support_agents may read' });
  await expect(agents).toContainText('as jonas');
  await agents.getByRole('button', { name: 'Clear for PII…' }).click();
  await page.getByRole('button', { name: 'Give clearance' }).click();
  await expect(agents).toHaveCount(0);

  await goTo(page, 'Reports');
  await expect(page.getByRole('heading', { name: 'Compliance report' })).toBeVisible();
  async function exported(item: string, name: string): Promise<string> {
    const path = join(laptop.dataDir, name);
    await chooseFile(app, path);
    await page.getByRole('button', { name: 'Export report' }).click();
    await page.getByRole('menuitem', { name: item }).click();
    await expect(toast(page, `Saved ${name}`)).toBeVisible();
    return readFileSync(path, 'utf8');
  }
  const [html, csv] = [
    await exported('HTML, for print', 'review.html'),
    await exported('CSV: Sensitive datasets', 'review.csv'),
  ];
  const datasets: Record<string, string>[] = parse(csv, { columns: true, bom: true });
  expect(datasets.find(({ dataset }) => dataset === TOPIC)).toMatchObject({
    fields: expect.stringContaining('value.email (PII)'),
    retention: expect.stringMatching(/^Unlimited: compacted/),
    downstream: expect.stringContaining(TABLE),
    stops: expect.stringMatching(/value\.dateOfBirth → \S+ dropped.*value\.phone → \S+ masked/s),
  });
  expect(datasets.find(({ dataset }) => dataset === TABLE)).toMatchObject({
    fields: 'email_address (PII)',
    comesFrom: TOPIC,
    mayRead: expect.stringContaining('contractor_temp (not cleared)'),
  });
  expect(html).toMatch(/Accepted by dana, [^<]*Contract[^<]* 7 covers it/);
  expect(html).toContain('Not reviewed, and so not followed');
  const [address] = await ask('SELECT email_address FROM crm.contacts LIMIT 1');
  expect(html + csv).not.toContain(address);
});
