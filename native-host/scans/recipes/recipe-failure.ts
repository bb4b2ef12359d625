import { step, tell } from '../../../policy/advice.ts';
import { excerpt } from '../../../policy/words.ts';
import { StromError } from '../../../protocol/errors.ts';
import { plainText } from '../../platform/plain-text.ts';
import { Misfit } from './misfit.ts';

/** Words what does not fit as the failure of this recipe at this address. */
export async function byRecipe<Result>(id: string, at: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof Misfit)) throw error;
    const { page } = error;
    const source = page ? `The page's source is in ${page.file}. ` : '';
    throw new StromError(
      'recipe-misfit',
      plainText(`The downloader ${id} does not fit ${excerpt(page?.url ?? at, 200)}: ${error.message}.`),
      tell`${source}Mend the recipe, add it again, and try it: ${step('downloader.test', { id, at })}; with --fresh if the archive has sent another page than usual.`,
    );
  }
}
