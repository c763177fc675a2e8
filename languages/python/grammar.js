// Python 3.15.
const { addAlternatives, fallback, insertAfter, replace } = require("../grammar_functions");

module.exports = grammar(require("tree-sitter-python/grammar"), {
  name: "python",

  conflicts: ($, previous) => [...previous, [$.primary_expression, $._unpacked_atom]],

  rules: {
    import_statement: (_, previous) => seq(optional("lazy"), previous),
    import_from_statement: (_, previous) => seq(optional("lazy"), previous),
    keyword_identifier: (_, previous) => addAlternatives(previous, "match", "lazy"),

    // `class Box[T = int, *Ts = *tuple[int]]`
    type_parameter: ($, previous) => insertAfter(previous, $.type, optional(seq("=", field("default", $.type)))),

    // The published grammar reads `*name` as a primary expression. The same goes for `*[1, 2]` and `*(a or b)`.
    primary_expression: ($, previous) => choice(previous, fallback(alias($._unpacked_atom, $.list_splat))),
    _unpacked_atom: ($) =>
      seq(
        "*",
        choice(
          $.parenthesized_expression,
          $.string,
          $.tuple,
          $.list,
          $.set,
          $.dictionary,
          $.generator_expression,
          $.list_comprehension,
          $.set_comprehension,
          $.dictionary_comprehension,
        ),
      ),
    dictionary_comprehension: ($, previous) => addAlternatives(previous, $.pair, $.dictionary_splat),

    // In `f"{total:=^20}"`, `:=` starts the format specifier.
    format_specifier: (_, previous) => replace(previous, ":", alias(token(prec(1, ":")), ":")),
  },
});
