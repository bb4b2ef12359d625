import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import consentCatalogue from '../../../assets/locales/consent.json';
import catalogue from '../../../assets/locales/site.json';
import { describeChange } from '../../../protocol/consent-words.ts';
import type { Question, Reply } from '../../../protocol/consent.ts';
import { useAction, useHost } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { language, textsOf } from '../base/language.ts';
import { Empty, FailureNotice, Loading } from '../base/notice.tsx';
import { Brand, mount } from '../base/page.tsx';
import { ArchiveHeading, meaningOf, Quote, Terms } from '../site/archive-facts.tsx';
import { PermissionPicker } from '../site/permission-picker.tsx';
import './consent.css';

const t = textsOf(catalogue);
const shared = textsOf(consentCatalogue);

/** The window opens under the hands of someone who is typing or clicking elsewhere. */
const SETTLE_MS = 800;

const id = new URLSearchParams(location.search).get('id') ?? '';

interface FrameProps {
  title: string;
  yes: string;
  reply: Reply;
  children: ComponentChildren;
}

/** No button has the focus and there is no form, so no single key says yes. */
function Frame({ title, yes, reply, children }: FrameProps): VNode {
  const [settled, setSettled] = useState(false);
  const { run, failure } = useAction();
  const answer = (given: Reply): void => run(() => callHost('consent.answer', { id, reply: given }));

  useEffect(() => {
    const timer = setTimeout(() => setSettled(true), SETTLE_MS);
    return () => clearTimeout(timer);
  }, []);
  // A plain effect runs a frame after the buttons have come alive, and would miss a key in between.
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (settled && event.key === 'Escape' && !event.repeat) answer({ agreed: false });
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, [settled]);

  return (
    <>
      <main class="stack" inert={!settled}>
        <Brand />
        <h1>{title}</h1>
        {children}
        <FailureNotice failure={failure} />
      </main>
      <footer>
        <small>{shared('onlyYou')}</small>
        <div class="row end">
          <button
            type="button"
            data-answer="no"
            disabled={!settled}
            onClick={() => answer({ agreed: false })}
          >
            {shared('no')}
          </button>
          <button
            type="button"
            class="primary"
            data-answer="yes"
            disabled={!settled}
            onClick={() => answer(reply)}
          >
            {yes}
          </button>
        </div>
      </footer>
    </>
  );
}

function PermissionQuestion({ card, proposed }: Extract<Question, { kind: 'permission' }>): VNode {
  const [chosen, setChosen] = useState(proposed);
  return (
    <Frame
      title={t('ask.permission')}
      yes={chosen.way === 'manual' ? t('way.keepOut') : shared('yes')}
      reply={{ agreed: true, permission: chosen }}
    >
      <section class="card stack">
        <ArchiveHeading card={card} as="h2" />
        <p>{meaningOf(card)}</p>
        <Quote card={card} />
        <Terms card={card} />
      </section>
      <PermissionPicker card={card} chosen={chosen} onChange={setChosen} />
    </Frame>
  );
}

function ChangeQuestion({ changes }: Extract<Question, { kind: 'change' }>): VNode {
  return (
    <Frame title={t('ask.change', { count: changes.length })} yes={shared('yes')} reply={{ agreed: true }}>
      <ul class="card divided">
        {changes.map((change, index) => (
          <li key={index}>{describeChange(change, language)}</li>
        ))}
      </ul>
    </Frame>
  );
}

function Consent(): VNode {
  const { value: question, failure } = useHost('consent.question', { id });
  if (question) {
    return question.kind === 'permission' ? (
      <PermissionQuestion {...question} />
    ) : (
      <ChangeQuestion {...question} />
    );
  }
  return (
    <main>
      {failure ? (
        <Empty icon="clock" title={t('ask.over')}>
          <p>{t('ask.over.next')}</p>
        </Empty>
      ) : (
        <Loading />
      )}
    </main>
  );
}

mount(t('ask.title'), <Consent />);
