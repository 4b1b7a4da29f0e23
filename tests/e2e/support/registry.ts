import { listenHttp } from '../../support/listen-http.ts';

/** Stands in for a registry with one subject, whose token is t0ken. The real one runs in the integration tests. */
export async function serveSubject(subject: string, versions: object[][]) {
  const routes = new Map<string, unknown>([
    ['/subjects', [subject]],
    [`/subjects/${subject}/versions`, versions.map((_, index) => index + 1)],
    ...versions.map((fields, index): [string, unknown] => [
      `/subjects/${subject}/versions/${index + 1}`,
      {
        subject,
        version: index + 1,
        id: index + 1,
        schema: JSON.stringify({ type: 'record', name: 'R', fields }),
      },
    ]),
  ]);
  const server = await listenHttp(({ url = '', headers }, response) => {
    if (url.startsWith('/schemas/ids/9')) return void response.writeHead(403).end();
    const found = routes.get(url.split('?')[0]!);
    response
      .writeHead(headers.authorization !== 'Bearer t0ken' ? 401 : found ? 200 : 404)
      .end(JSON.stringify(found));
  });
  return server.url;
}
