import type { VNode } from 'preact';
import { useContext, useState } from 'preact/hooks';
import siteCatalogue from '../../../assets/locales/site.json';
import { DEFAULT_DETAIL } from '../../../policy/detail.ts';
import type { Permission } from '../../../policy/permission.ts';
import { Confirm } from '../base/controls.tsx';
import { useAction, useHost } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { textsOf } from '../base/language.ts';
import { FailureNotice } from '../base/notice.tsx';
import { Quote } from '../site/archive-facts.tsx';
import { PermissionPicker } from '../site/permission-picker.tsx';
import { TellOutcome } from './outcome.tsx';
import { t } from './texts.ts';

const siteText = textsOf(siteCatalogue);

interface DialogProps {
  host: string;
  proposed?: Permission;
  onClose: () => void;
}

export function PermissionDialog({ host, proposed, onClose }: DialogProps): VNode {
  const { value: card, failure: unread } = useHost('site.card', { url: host });
  const [chosen, setChosen] = useState<Permission>(proposed ?? { way: 'browser', detail: DEFAULT_DETAIL });
  const { run, failure } = useAction();
  const tell = useContext(TellOutcome);
  if (!card || failure) {
    return (
      <>
        <FailureNotice failure={failure ?? unread} />
        {(failure ?? unread) && (
          <button type="button" class="small" onClick={onClose}>
            {t('close')}
          </button>
        )}
      </>
    );
  }

  const give = async (): Promise<void> => {
    const { woken } = await callHost('site.permit', { host, permission: chosen });
    if (woken > 0) tell({ text: t('permission.returned', { count: woken }) });
    onClose();
  };
  return (
    <Confirm
      title={card.name ?? card.host}
      action={chosen.way === 'manual' ? siteText('way.keepOut') : t('permission.give')}
      onAnswer={(agreed) => (agreed ? run(give) : onClose())}
    >
      <Quote card={card} />
      <PermissionPicker card={card} chosen={chosen} onChange={setChosen} />
    </Confirm>
  );
}
