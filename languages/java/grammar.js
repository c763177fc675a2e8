// Java 25.
const { addAlternatives, commaSep1, insertBefore, replace } = require("../grammar_functions");

const digits = (digit) => new RegExp(`[${digit}]([${digit}_]*[${digit}])?`);
const decimal = digits("0-9");
const hexadecimal = digits("0-9a-fA-F");
const exponent = (marker) => seq(marker, optional(/[+-]/), decimal);

module.exports = grammar(require("tree-sitter-java/grammar"), {
  name: "java",

  conflicts: ($, previous) => [...previous, [$.dimensions]],

  rules: {
    import_declaration: ($, previous) => addAlternatives(previous, "static", "module"),
    constructor_body: ($) => seq("{", repeat(choice($.statement, $.explicit_constructor_invocation)), "}"),
    annotation_type_body: ($, previous) => addAlternatives(previous, $.enum_declaration, $.record_declaration),

    // Patterns
    switch_label: ($, previous) => replace(previous, $.pattern, commaSep1($.pattern)),
    type_pattern: ($, previous) => seq(optional($.modifiers), previous),
    record_pattern: ($, previous) => addAlternatives(previous, $.generic_type, $.scoped_type_identifier),
    record_pattern_component: ($, previous) => insertBefore(previous, $._unannotated_type, optional($.modifiers)),

    // `String[] @Nullable ... values`
    spread_parameter: ($, previous) => insertBefore(previous, "...", repeat($._annotation)),
    dimensions: (_, previous) => previous.content,
    array_type: (_, previous) => prec.dynamic(-1, previous),

    // Digits may be separated by several underscores, and a floating-point literal may start with zeros.
    hex_integer_literal: () => token(seq(/0[xX]/, hexadecimal, optional(/[lL]/))),
    octal_integer_literal: () => token(seq(/0_*/, digits("0-7"), optional(/[lL]/))),
    binary_integer_literal: () => token(seq(/0[bB]/, digits("01"), optional(/[lL]/))),
    decimal_floating_point_literal: () => {
      const fraction = choice(seq(decimal, ".", optional(decimal)), seq(".", decimal));
      const number = choice(seq(fraction, optional(exponent(/[eE]/))), seq(decimal, exponent(/[eE]/)));
      return token(choice(seq(number, optional(/[fFdD]/)), seq(decimal, /[fFdD]/)));
    },
    hex_floating_point_literal: () => {
      const significand = choice(seq(hexadecimal, optional(".")), seq(optional(hexadecimal), ".", hexadecimal));
      return token(seq(/0[xX]/, significand, exponent(/[pP]/), optional(/[fFdD]/)));
    },
    escape_sequence: (_, previous) => addAlternatives(previous, /u[0-9a-fA-F]{4}/, /uu+[0-9a-fA-F]{4}/),
  },
});
