import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { RESEARCH_METHODS } from '../../../protocol/research-methods.ts';
import type { Result } from '../../../protocol/rpc.ts';
import { LONGEST_RUN_MINUTES } from '../../../protocol/run-state.ts';
import type { RunLimits } from '../../../protocol/run-state.ts';
import { Choice, Field } from '../base/controls.tsx';
import { useAction, useHost } from '../base/hooks.ts';
import type { Query } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { Icon } from '../base/icon.tsx';
import { formatDate, formatTime } from '../base/language.ts';
import { FailureNotice, Notice } from '../base/notice.tsx';
import { Form } from '../waiting/form.tsx';
import { Answered } from './parts.tsx';
import { hrefOf } from './route.ts';
import { t } from './texts.ts';

const LOOK_EVERY_MS = 1000;
const EXPLAINED = ['stopped', 'no-agent', 'agent-outdated', 'other-agent'] as const;

type Run = Result<typeof RESEARCH_METHODS, 'research.run'>;

/** A run may also begin at a terminal, or by itself. */
function useRun(research: string): Query<Run> {
  const query = useHost('research.run', { research });
  useEffect(() => {
    const timer = setInterval(() => document.hidden || query.reload(), LOOK_EVERY_MS);
    return () => clearInterval(timer);
  }, []);
  return query;
}

function stateText({ last, isRunning }: Run): string | undefined {
  if (!last) return undefined;
  if (isRunning) return t('run.since', { time: formatTime(last.started) });
  const { time = last.started, ending = 'killed' } = last.end ?? {};
  return `${t('run.ended', { date: formatDate(time), time: formatTime(time) })} ${t(`ending.${ending}`)}`;
}

export function LastRun({ research }: { research: string }): VNode | null {
  const { value: run } = useRun(research);
  const text = run && stateText(run);
  return text ? (
    <p class="with-icon muted last-run">
      <Icon name={run.isRunning ? 'play' : 'clock'} />
      <span>
        {text} <a href={hrefOf('tasks')}>{t('run.details')}</a>
      </span>
    </p>
  ) : null;
}

function Controls({
  research,
  run,
  hasWork,
  reload,
}: {
  research: string;
  run: Run;
  hasWork: boolean;
  reload: () => void;
}): VNode {
  const [limits, setLimits] = useState<RunLimits>(run.again ?? { tasks: 10, minutes: 120 });
  const { run: act, busy, failure } = useAction();
  const order = (work: () => Promise<unknown>): void => act(() => work().then(reload));
  const setAgain = (wished: RunLimits | null): void =>
    order(() => callHost('research.runAgain', { research, limits: wished }));
  const limit = (name: keyof RunLimits, max: number): VNode => (
    <Field label={t(`run.${name}`)}>
      <input
        {...{ name, max, type: 'number', min: 1, required: true }}
        defaultValue={limits[name]}
        onChange={({ currentTarget: input }) => {
          if (!input.validity.valid) return;
          const next = { ...limits, [name]: input.valueAsNumber };
          setLimits(next);
          if (run.again) setAgain(next);
        }}
      />
    </Field>
  );
  const [text, news] = [stateText(run), run.last?.news ?? []];
  const code = EXPLAINED.find((each) => each === run.failure?.code);

  return (
    <>
      <Form
        class="row fields"
        onSend={() => order(() => callHost('research.startRun', { research, ...limits }))}
      >
        {limit('tasks', 1000)}
        {limit('minutes', LONGEST_RUN_MINUTES)}
        {run.isRunning ? (
          <button
            key="end"
            type="button"
            class="danger"
            onClick={() => order(() => callHost('research.endRun', { research }))}
          >
            <Icon name="stop" />
            {t('run.end')}
          </button>
        ) : (
          <button key="start" type="submit" class="primary" disabled={busy || !hasWork}>
            <Icon name="play" />
            {t('run.start')}
          </button>
        )}
      </Form>
      <small>{t(hasWork || run.isRunning ? 'run.awake' : 'run.noWork')}</small>
      <Choice
        type="switch"
        label={t('run.again')}
        hint={t('run.again.means')}
        checked={run.again !== null}
        onChange={(isOn) => setAgain(isOn ? limits : null)}
      />
      <FailureNotice failure={failure} />
      <FailureNotice failure={run.failure ?? undefined} words={code && t(`run.not.${code}`)} />
      {text && (
        <Notice tone={run.last?.end?.ending === 'agent-failed' ? 'caution' : 'info'} title={text}>
          {news.length > 0 && (
            <ol class="news" lang="en">
              {news.map(({ time, text: line }, at) => (
                <li key={at}>
                  <small>{formatTime(time)}</small> {line}
                </li>
              ))}
            </ol>
          )}
        </Notice>
      )}
    </>
  );
}

export function RunPanel({ research, hasWork }: { research: string; hasWork: boolean }): VNode {
  const query = useRun(research);
  return (
    <section class="card stack run" data-running={query.value?.isRunning}>
      <h2>{t('run')}</h2>
      <Answered query={query}>
        {(run) => <Controls {...{ research, run, hasWork }} reload={query.reload} />}
      </Answered>
    </section>
  );
}
