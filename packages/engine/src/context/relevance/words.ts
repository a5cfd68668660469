const COMMON = new Set(
  `a about above actually add added after again all also although always am an and another any are aren as at be because
  been before being below between both bug but by can cannot could couldn did didn do does doesn doing don during each
  either else even every fix fixed fixes fixing for from further get got had has hasn have having he her here him his
  how however if in instead into is isn issue it its itself just let ll make makes may me might more most much must my
  need needs no nor not now of off on once one only or other otherwise our out over own please previously properly
  rather re really same see she should shouldn since so some still such than that the their them then there these they
  this those though through thus to too under until up us use used uses using ve very via want was wasn we were what
  when where whether which while who whose why will with within without won would wouldn yet you your
  correctly incorrect incorrectly wrong http https www com github closes`.split(/\s+/),
);

const ENDINGS = ["", "e", "s", "es", "ed", "ing", "er", "ers", "ion", "ions", "ation", "or"];

/** Says nothing about which file is meant: an English filler, a letter, a short number, or punctuation. */
export function isCommon(word: string): boolean {
  return word.length < 2 || COMMON.has(word) || !/\p{L}|\d{3}/u.test(word);
}

/** Crude, but only the task is stemmed: files are searched for every form of the stem, which keeps their scan cheap. */
export function stemOf(word: string): string {
  const stem = /^([a-z]{3,}?)(ies|ied|y)$/.exec(word)?.[1];
  if (stem) return `${stem}y`;
  return /^([a-z]{4,}?|[a-z]{3}(?=s$))(ations?|ions?|ing|ers?|ed|es|e|(?<!s)s)$/.exec(word)?.[1] ?? word;
}

export function formsOf(stem: string): string[] {
  if (!/^[a-z]{3,}$/.test(stem)) return [stem];
  if (stem.length === 3) return [stem, `${stem}s`];
  const root = stem.slice(0, -1);
  // As in "queries" and "skipped".
  const changed = stem.endsWith("y") ? [`${root}ies`, `${root}ied`] : /(.)\1$/.test(stem) ? [root, `${root}s`] : [];
  return [...ENDINGS.map((ending) => stem + ending), ...changed];
}
