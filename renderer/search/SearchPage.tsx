import { Route as RouteIcon, ScanSearch, Square } from 'lucide-react';
import { useEffect, useState, useSyncExternalStore, type KeyboardEvent } from 'react';
import { api } from '../api/client.ts';
import { useClusters } from '../clusters/store.ts';
import { MaskNotice } from '../masking/MaskNotice.tsx';
import '../messages/messages.css';
import { SavedSearches } from '../personal/SavedSearches.tsx';
import type { Route } from '../shell/navigation.ts';
import { WhereInput } from '../sql/WhereInput.tsx';
import { Button } from '../ui/Button.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { Filter, Input, Select } from '../ui/inputs.tsx';
import { Page, Toolbar } from '../ui/layout.tsx';
import type { SearchForm } from './form.ts';
import { Results } from './Results.tsx';
import { maskedIn, startSearch, type Search } from './run.ts';
import { SearchStatus } from './SearchStatus.tsx';
import './search.css';

type SearchRoute = Extract<Route, { page: 'search' }>;

/** So that Back finds a search as it was left. Never on disk, and never one that was revealed. */
const lastSearches = new WeakMap<SearchRoute, Search>();

const NO_SEARCH = () => () => {};

export function SearchPage({ route }: { route: SearchRoute }) {
  const clusters = useClusters((state) => state.clusters) ?? [];
  const scope = useClusters((state) => state.scope);
  const [search, setSearch] = useState(lastSearches.get(route));
  const [runs, setRuns] = useState(0);
  const [form, setForm] = useState<SearchForm>(
    search?.form ?? {
      cluster: route.cluster ?? scope ?? clusters[0]?.name ?? '',
      text: route.text ?? '',
      where: route.where ?? '',
      topics: route.topics ?? '',
      since: route.since ?? '24h',
      reveal: false,
    },
  );
  const [asked, setAsked] = useState((route.text || route.where) && !search ? form : undefined);
  useEffect(() => {
    if (!asked) return;
    const started = startSearch(api, asked);
    if (asked.reveal) lastSearches.delete(route);
    else lastSearches.set(route, started);
    setSearch(started);
    setRuns((count) => count + 1);
    return started.stop;
  }, [asked, route]);
  const state = useSyncExternalStore(search?.store.subscribe ?? NO_SEARCH, () => search?.store.getState());
  const running = state?.activity === 'running';

  const blank = search === undefined && asked === undefined;
  useEffect(() => {
    if (blank) document.querySelector<HTMLElement>('[data-page-filter]')?.focus();
  }, [blank]);

  function run(next: SearchForm): void {
    setForm(next);
    setAsked({ ...next });
  }
  const rerun = (changes: Partial<SearchForm>) => run({ ...(search?.form ?? form), ...changes });
  const onKeyDown = (event: KeyboardEvent) =>
    event.key === 'Enter' && event.target instanceof HTMLInputElement && run(form);

  return (
    <Page
      title="Search records"
      icon={ScanSearch}
      actions={
        clusters.length > 1 && (
          <Select
            label="Cluster"
            value={form.cluster}
            onChange={(cluster) => setForm({ ...form, cluster, reveal: false })}
            options={clusters.map(({ name }) => ({ value: name, label: name }))}
          />
        )
      }
    >
      <div className="search-form" role="search">
        <Toolbar>
          <div className="row" onKeyDown={onKeyDown}>
            <Filter
              label="Text to find"
              placeholder="An id, or any text in a key, value or header"
              value={form.text}
              onChange={(text) => setForm({ ...form, text })}
            />
            <label className="row search-topics">
              in
              <Input
                aria-label="In topics"
                placeholder="all topics"
                title="Names, patterns and tags, such as: orders.* payments.* tag:PII"
                maxLength={2000}
                value={form.topics}
                onChange={(event) => setForm({ ...form, topics: event.target.value })}
              />
            </label>
            <label className="row search-since">
              since
              <Input
                className="figure"
                placeholder="the start"
                title="A local time such as 2026-03-01 09:30, or how long ago: 15m, 2h, 7d"
                maxLength={40}
                value={form.since}
                onChange={(event) => setForm({ ...form, since: event.target.value })}
              />
            </label>
          </div>
          <div className="row">
            <WhereInput
              cluster={form.cluster}
              topic=""
              problem={state?.problem?.place ? state.problem : null}
              value={form.where}
              onChange={(where) => setForm({ ...form, where })}
              onSubmit={(where) => run({ ...form, where })}
            />
            <SavedSearches
              search={{
                in: 'records',
                text: form.text,
                where: form.where,
                topics: form.topics,
                since: form.since,
              }}
            />
            {running ? (
              <Button icon={Square} onClick={search?.stop}>
                Stop
              </Button>
            ) : (
              <Button variant="primary" onClick={() => run(form)}>
                Find
              </Button>
            )}
          </div>
        </Toolbar>
      </div>
      {search ? (
        <Results key={runs} search={search} onRerun={rerun} />
      ) : (
        <EmptyState icon={RouteIcon} title="Follow one id through the system">
          Search every topic at once, and see the matches on a timeline. To narrow it, give patterns such as{' '}
          <code>orders.*</code> or tags such as <code>tag:PII</code>.
        </EmptyState>
      )}
      {search && state && (
        <SearchStatus state={state}>
          {' '}
          <MaskNotice
            cluster={search.form.cluster}
            masked={maskedIn(state.topics)}
            revealed={search.form.reveal}
            onReveal={() => rerun({ reveal: true })}
            onHide={() => rerun({ reveal: false })}
          />
        </SearchStatus>
      )}
    </Page>
  );
}
