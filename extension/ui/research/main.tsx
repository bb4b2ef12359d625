import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { useHost } from '../base/hooks.ts';
import { Icon } from '../base/icon.tsx';
import { mount, Page } from '../base/page.tsx';
import { MendingNotice, TellMending } from '../waiting/mend-outcome.tsx';
import type { Mending } from '../waiting/mend-outcome.tsx';
import { AddBook, EditBook } from './book-form.tsx';
import { Book, Books } from './books.tsx';
import { Export } from './export.tsx';
import { FindCard } from './find-card.tsx';
import { ImportScans } from './import-scans.tsx';
import { useKeys } from './keys.ts';
import { Answered } from './parts.tsx';
import { Review } from './review.tsx';
import { goTo, hrefOf, SCREENS, useRoute } from './route.ts';
import { Search } from './search.tsx';
import { Start } from './start.tsx';
import { Tasks } from './tasks.tsx';
import { t } from './texts.ts';
import './research.css';
import './viewer.css';

const CHOSEN = 'research';
const TAB_OF: Record<string, string> = {
  '': 'review',
  add: 'books',
  edit: 'books',
  import: 'books',
  find: 'search',
};

function Screen({ research, route: [screen, first, second] }: { research: string; route: string[] }): VNode {
  if (screen === 'books')
    return first ? (
      <Book key={first} research={research} recordset={first} number={second} />
    ) : (
      <Books research={research} />
    );
  if (screen === 'find' && first) return <FindCard research={research} id={first} />;
  if (screen === 'add') return <AddBook research={research} tab={first} />;
  if (screen === 'edit' && first) return <EditBook research={research} id={first} />;
  if (screen === 'import') return <ImportScans research={research} />;
  if (screen === 'tasks') return <Tasks research={research} book={first} />;
  if (screen === 'search') return <Search research={research} words={first} />;
  return screen === 'export' ? <Export research={research} /> : <Review research={research} />;
}

function ResearchPage(): VNode {
  const route = useRoute();
  const [screen = ''] = route;
  const [chosen, setChosen] = useState(localStorage.getItem(CHOSEN));
  const [mending, setMending] = useState<Mending>();
  const steps = useRef<Mending[]>([]);
  const query = useHost('research.list', {}, ['waiting']);
  const researches = query.value?.researches ?? [];
  const research = researches.find(({ dir }) => dir === chosen) ?? researches[0];
  useKeys({ u: () => document.querySelector<HTMLElement>('.dock [data-undo]')?.click() });

  /** After an undo, the step before it is offered. */
  function hear(told: Mending): void {
    steps.current = told.change
      ? [...steps.current, told]
      : steps.current.filter(({ change }) => change !== told.undone);
    const earlier = told.undone && steps.current.at(-1);
    setMending(
      earlier
        ? {
            ...told,
            change: earlier.change,
            text: `${told.text} ${t('undo.earlier', { step: earlier.text })}`,
          }
        : told,
    );
  }

  /** A book that came from the popup is still to be added, to whichever research. */
  function choose(dir: string, then: 'review' | 'books'): void {
    localStorage.setItem(CHOSEN, dir);
    setChosen(dir);
    setMending(undefined);
    steps.current = [];
    query.reload();
    if (screen !== 'add') goTo(then);
  }

  const tabs = research && (
    <div class="row research-bar">
      <nav aria-label={t('title')}>
        {SCREENS.map((each) => (
          <a
            key={each}
            href={hrefOf(each)}
            aria-current={each === (TAB_OF[screen] ?? screen) ? 'page' : undefined}
          >
            {t(`screen.${each}`)}
          </a>
        ))}
      </nav>
      <span class="grow" />
      {researches.length > 1 && (
        <select
          aria-label={t('choose')}
          value={research.dir}
          onChange={(event) => choose(event.currentTarget.value, 'review')}
        >
          {researches.map(({ dir, name }) => (
            <option key={dir} value={dir}>
              {researches.filter((each) => each.name === name).length > 1 ? dir : name}
            </option>
          ))}
        </select>
      )}
      <a class="button quiet small" href={hrefOf('start')}>
        <Icon name="plus" />
        {t('start.another')}
      </a>
    </div>
  );
  return (
    <TellMending.Provider value={hear}>
      <Page
        name="research"
        title={research?.name ?? t('title')}
        beside={tabs}
        dock={mending ? <MendingNotice mending={mending} onClose={() => setMending(undefined)} /> : null}
      >
        <Answered query={query}>
          {({ usualFolder }) =>
            research && screen !== 'start' ? (
              <Screen key={research.dir} research={research.dir} route={route} />
            ) : (
              <Start usualFolder={usualFolder} onStarted={(dir) => choose(dir, 'books')} />
            )
          }
        </Answered>
      </Page>
    </TellMending.Provider>
  );
}

mount(t('title'), <ResearchPage />);
