import { worded } from '../../policy/advice.ts';

/** Matches advice whose text has these words in it. */
export const saying = (words) => ({
  asymmetricMatch: (advice) =>
    typeof words === 'string' ? worded(advice).includes(words) : words.test(worded(advice)),
});
