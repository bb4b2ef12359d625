import { useCallback, useEffect, useState } from 'preact/hooks';
import { failureOf } from '../../../protocol/errors.ts';
import type { Failure } from '../../../protocol/errors.ts';
import type { Params, Result } from '../../../protocol/rpc.ts';
import type { LinkState } from '../../platform/host-link.ts';
import { callHost, currentLink, onNews } from './host.ts';
import type { ASKED_BY_PAGES, Topic } from './page-protocol.ts';

type Asked = typeof ASKED_BY_PAGES;

export function useLink(): LinkState {
  const [state, setState] = useState(currentLink);
  useEffect(() => {
    setState(currentLink());
    return onNews.add(() => setState(currentLink()));
  }, []);
  return state;
}

export interface Query<Value> {
  /** The last answer, kept while the next one is on its way or has failed. */
  value: Value | undefined;
  failure: Failure | undefined;
  reload: () => void;
}

/** Asks now, and again whenever the link changes or the host tells of a change in one of the topics. */
export function useHost<Name extends keyof Asked>(
  method: Name,
  params: Params<Asked, Name>,
  topics: readonly Topic[] = [],
): Query<Result<Asked, Name>> {
  const subject = JSON.stringify([method, params]);
  const [answer, setAnswer] = useState<{ subject: string; value?: Result<Asked, Name>; failure?: Failure }>();
  const [round, setRound] = useState(0);
  const reload = useCallback(() => setRound((last) => last + 1), []);

  useEffect(
    () =>
      onNews.add((news) => {
        if (news === 'link' || topics.includes(news)) reload();
      }),
    [topics.join()],
  );
  useEffect(() => {
    let latest = true;
    void callHost(method, params)
      .then(
        (value) => ({ value }),
        (error: unknown) => ({ failure: failureOf(error) }),
      )
      .then((outcome) => {
        if (latest)
          setAnswer((last) => ({
            subject,
            value: last?.subject === subject ? last.value : undefined,
            ...outcome,
          }));
      });
    return () => (latest = false);
  }, [subject, round]);

  const current = answer?.subject === subject ? answer : undefined;
  return { value: current?.value, failure: current?.failure, reload };
}

interface Action {
  busy: boolean;
  failure: Failure | undefined;
  /** Does the work of a click, unless that of the last one is still going on. */
  run: (work: () => Promise<unknown>) => void;
}

export function useAction(): Action {
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<Failure>();

  function run(work: () => Promise<unknown>): void {
    if (busy) return;
    setBusy(true);
    setFailure(undefined);
    void work()
      .catch((error: unknown) => setFailure(failureOf(error)))
      .finally(() => setBusy(false));
  }
  return { busy, failure, run };
}
