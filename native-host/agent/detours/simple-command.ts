/** One command of a shell line, as far as its text shows it. Nothing is expanded. */
export interface SimpleCommand {
  words: string[];
  /** The files that its output is redirected to. */
  writes: string[];
  /** Those of the loop or block that it stands in. */
  printsTo?: string[];
  /** Its here-document. */
  input: string;
  /** The commands whose output it gets, by a pipe or a substitution. `< file` counts as `cat file`. */
  fedBy?: SimpleCommand[];
  /** It stands in a loop. */
  repeats?: boolean;
  /** It stands for the head of a loop, whose variable takes each of the words in turn. */
  variable?: string;
  /** It stands for the definition of a function, with this body as its input. */
  defines?: string;
}
