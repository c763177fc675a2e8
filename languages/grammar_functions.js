// Functions that derive a rule from a rule of a published grammar. A rule is a JSON tree.

/**
 * Returns `rule` with `replacement` for each occurrence of `target`.
 * Throws if there is none, so that a new release of the published grammar cannot silently drop an extension.
 */
function replace(rule, target, replacement) {
  const [targetRule, replacementRule] = seq(target, replacement).members;
  const targetJson = JSON.stringify(targetRule);
  let matchCount = 0;
  const result = JSON.parse(JSON.stringify(rule), (_, value) => {
    if (JSON.stringify(value) !== targetJson) return value;
    matchCount += 1;
    return replacementRule;
  });
  if (matchCount === 0) throw new Error(`The published rule does not contain ${targetJson}: ${JSON.stringify(rule)}`);
  return result;
}

/** Returns `rule` in which each of `alternatives` may stand for `target`. */
const addAlternatives = (rule, target, ...alternatives) => replace(rule, target, choice(target, ...alternatives));
const insertBefore = (rule, target, addition) => replace(rule, target, seq(addition, target));
const insertAfter = (rule, target, addition) => replace(rule, target, seq(target, addition));

const commaSep1 = (rule) => seq(rule, repeat(seq(",", rule)));
const commaSep = (rule) => optional(commaSep1(rule));

/** Gives `rule` a lower dynamic precedence than any published rule, so that ambiguous code keeps its syntax tree. */
const fallback = (rule) => prec.dynamic(-100, rule);

module.exports = { addAlternatives, commaSep, commaSep1, fallback, insertAfter, insertBefore, replace };
