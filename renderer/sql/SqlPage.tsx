import { Play, Square, SquareTerminal } from 'lucide-react';
import { useEffect, useLayoutEffect } from 'react';
import { ClusterName } from '../clusters/labels.tsx';
import { useClusters } from '../clusters/store.ts';
import { IS_MAC } from '../shell/commands.ts';
import { useRoute, type Route } from '../shell/navigation.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { Select } from '../ui/inputs.tsx';
import { Page } from '../ui/layout.tsx';
import { Editor } from './Editor.tsx';
import { Examples } from './Examples.tsx';
import { Result } from './Result.tsx';
import { SaveButton, SavedQueries } from './SavedQueries.tsx';
import './sql.css';
import { openQuery, runQuery, stopQuery, useSql } from './store.ts';

/** Coming back to the page must not put a link's query in place of what was typed since. */
const followed = new WeakSet<Route>();

function follow(route: Route): void {
  if (route.page !== 'sql' || followed.has(route)) return;
  followed.add(route);
  if (route.cluster) chooseCluster(route.cluster);
  if (route.query !== undefined) openQuery(route.query);
}

/** An answer must never stand under another cluster's name. */
function chooseCluster(cluster: string): void {
  stopQuery();
  useSql.setState(({ run }) => ({ cluster, run: run?.input.cluster === cluster ? run : null }));
}

/** A query ends with its page, and what was revealed is not kept. */
function leave(): void {
  stopQuery();
  useSql.setState(({ run }) => ({ run: run?.input.reveal ? null : run }));
}

export function SqlPage() {
  const route = useRoute();
  useLayoutEffect(() => follow(route), [route]);
  useEffect(() => leave, []);
  const { text, savedAs, run: latest, cluster: chosen } = useSql();
  const names = useClusters(({ clusters }) => clusters)?.map(({ name }) => name) ?? [];
  const scope = useClusters((state) => state.scope);
  const cluster = names.find((name) => name === chosen) ?? scope ?? names[0] ?? '';
  const run = latest?.input.cluster === cluster ? latest : null;

  function start(query: string): void {
    if (query.trim() === '') return;
    useSql.setState({ cluster, text: query });
    void runQuery({ cluster, query, reveal: false });
  }

  return (
    <Page
      title="SQL"
      icon={SquareTerminal}
      badges={savedAs && <Badge>{savedAs}</Badge>}
      actions={
        <>
          {names.length > 1 ? (
            <Select
              label="Cluster"
              value={cluster}
              onChange={chooseCluster}
              options={names.map((name) => ({ value: name, label: name }))}
            />
          ) : (
            <ClusterName name={cluster} />
          )}
          <SaveButton />
          {run?.state === 'running' ? (
            <Button icon={Square} onClick={stopQuery}>
              Stop
            </Button>
          ) : (
            <Button
              variant="primary"
              icon={Play}
              title={`${IS_MAC ? '⌘' : 'Ctrl+'}Enter`}
              disabled={text.trim() === ''}
              onClick={() => start(text)}
            >
              Run
            </Button>
          )}
        </>
      }
    >
      <div className="sql-page">
        <div className="sql-editor">
          <Editor
            label="Query"
            hint="SELECT value.status, count(*) FROM orders GROUP BY 1"
            cluster={cluster}
            value={text}
            onChange={(typed) => useSql.setState({ text: typed })}
            onSubmit={start}
            problem={run?.problem}
          />
          <SavedQueries />
        </div>
        {run ? <Result run={run} /> : <Examples cluster={cluster} onChoose={openQuery} />}
      </div>
    </Page>
  );
}
