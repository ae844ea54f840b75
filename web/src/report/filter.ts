// The report's filter, which takes plain words, globs and status words.

/** What the filter knows of a row, a check or a device. */
export interface Searchable {
  /** A glob must match one of these whole, and a plain word may be any part of one. */
  names: string[];
  /** Its status, and further marks such as "noisy" or "slower". */
  marks: (string | undefined)[];
}

export type Filter = (entry: Searchable) => boolean;

/** Each status word, with the marks that it stands for. */
const statusWords = new Map<string, string[]>([
  ...["unverified", "skipped", "not_run", "error", "deviation", "noisy", "throttled", "faster", "slower", "same", "too_noisy", "regression", "slow", "broken", "not_judged"]
    .map((word): [string, string[]] => [word, [word]]),
  ...["ok", "verified", "pass", "passed"].map((word): [string, string[]] => [word, ["ok", "pass"]]),
  ...["wrong", "fail", "failed"].map((word): [string, string[]] => [word, ["wrong", "fail"]]),
]);

const isGlob = (word: string): boolean => /[*?]|\[.+\]/.test(word);

/** Matches as the command's globs do. The time is bounded by the product of the two lengths. */
function globMatches(glob: string, text: string): boolean {
  // `reached[i]` says whether the parts so far can match the first i characters.
  let reached = [true, ...Array.from(text, () => false)];
  for (const part of glob.match(/\[[^\]]+\]|./gu) ?? []) {
    const set = part.startsWith("[") && part.length > 2 ? part.slice(1, -1) : undefined;
    const inSet = (letter: string): boolean => (set?.replace(/^[!^]/, "").match(/.-.|./g) ?? []).some((range) => letter >= (range[0] ?? "") && letter <= (range.at(-1) ?? ""));
    const takes = (letter: string): boolean => (set === undefined ? part === "?" || part === letter : inSet(letter) !== /^[!^]/.test(set));
    const [before, first] = [reached, reached.indexOf(true)];
    reached = part === "*" ? before.map((_, i) => first >= 0 && i >= first) : [false, ...Array.from(text, (letter, i) => before[i] === true && takes(letter))];
  }
  return reached.at(-1) === true;
}

/** An entry passes if it has every plain word, matches one of the globs, and has one of the statuses. */
export function filterFor(typed: string): Filter {
  const joined = typed.toLowerCase().replace(/\b(not|too)[ -](run|judged|noisy)\b/g, "$1_$2");
  // Quotes and commas come along when a glob is pasted from a command line.
  const words = joined.split(/[\s,'"]+/).filter(Boolean);
  const wanted = words.flatMap((word) => statusWords.get(word) ?? []);
  const globs = words.filter(isGlob);
  const plain = words.filter((word) => !statusWords.has(word) && !isGlob(word));
  return (entry) => {
    const names = entry.names.map((name) => name.toLowerCase());
    return plain.every((word) => names.some((name) => name.includes(word)))
      && (globs.length === 0 || globs.some((glob) => names.some((name) => globMatches(glob, name))))
      && (wanted.length === 0 || wanted.some((mark) => entry.marks.includes(mark)));
  };
}
