import { pageOrder } from '../../protocol/waiting-methods.ts';
import { filePageOrder } from '../scans/intake/page-order.ts';
import { filingJson } from './filing-json.ts';
import { operation } from './operation.ts';

/** Files what the human added on a page. */
export default operation({
  name: 'wait.file',
  input: pageOrder,
  run: async (caller, order) => filingJson(caller.research(), await filePageOrder(caller.research(), order)),
});
