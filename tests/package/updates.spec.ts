import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { parse, stringify } from 'yaml';
import { isRoot } from '../../scripts/setup/system-packages.ts';
import { expect, test } from '../e2e/support/app.ts';
import { listenHttp } from '../support/listen-http.ts';
import { INSPECTABLE, installed, UPDATE_URL } from './install.ts';

test.use({
  program: { executablePath: installed(INSPECTABLE), args: isRoot() ? ['--no-sandbox'] : [], cliScript: '' },
});

test("it asks the publisher's feed only when told to, and refuses a download with another checksum", async ({
  newLaptop,
}) => {
  const [feedFile, typeFile] = [installed('resources/app-update.yml'), installed('resources/package-type')];
  const shipped = readFileSync(feedFile, 'utf8');
  expect(parse(shipped)).toMatchObject({ provider: 'generic', url: UPDATE_URL });

  let version = '0.0.1';
  const asked: string[] = [];
  const server = await listenHttp(({ url = '' }, response) => {
    asked.push(url.split('?')[0]!);
    const files = [{ url: 'next.deb', sha512: Buffer.alloc(64).toString('base64') }];
    response.end(url.includes('.yml') ? stringify({ version, files }) : 'not what was promised');
  });
  try {
    // An archive cannot update itself, so this one passes for the deb.
    writeFileSync(typeFile, 'deb');
    writeFileSync(feedFile, shipped.replace(UPDATE_URL, server.url));
    const { app } = await newLaptop().open();
    expect(asked).toEqual([]);
    const check = (dialogs: number) =>
      app.evaluate(
        ({ dialog, Menu }, dialogs) =>
          new Promise((resolve) => {
            const said: string[] = [];
            dialog.showMessageBox = (({ message, detail = '' }: any) => {
              if (said.push(`${message} ${detail}`) === dialogs) resolve(said);
              return Promise.resolve({ response: 0 });
            }) as never;
            Menu.getApplicationMenu()!.getMenuItemById('update')!.click();
          }),
        dialogs,
      );
    expect(await check(1)).toEqual([expect.stringContaining('is the latest version')]);
    version = '999.0.0';
    expect(await check(2)).toEqual([
      expect.stringContaining('999.0.0 is available'),
      expect.stringMatching(/^Cannot update.*checksum/),
    ]);
    expect(asked.at(-1)).toBe('/next.deb');
  } finally {
    server.stop();
    writeFileSync(feedFile, shipped);
    rmSync(typeFile);
  }
});
