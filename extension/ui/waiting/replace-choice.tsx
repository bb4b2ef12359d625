import type { VNode } from 'preact';
import { Choice } from '../base/controls.tsx';
import { t } from './texts.ts';

export function ReplaceChoice(props: { checked: boolean; onChange: (checked: boolean) => void }): VNode {
  return <Choice type="checkbox" label={t('add.replace')} hint={t('add.replace.hint')} {...props} />;
}
