import type { ProviderName } from '../../../protocol/web-settings.ts';
import { brave } from './brave.ts';
import type { Provider } from './provider.ts';
import { staan } from './staan.ts';

export const PROVIDERS: Record<ProviderName, Provider> = { brave, staan };
