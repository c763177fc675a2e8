// C23.
const { addAlternatives, insertAfter, replace } = require("../grammar_functions");

module.exports = grammar(require("tree-sitter-c/grammar"), {
  name: "c",

  conflicts: ($, previous) => [
    ...previous,
    [$.declaration, $.storage_class_specifier],
    [$.type_definition, $._declaration_modifiers, $.attributed_statement],
    [$.sized_type_specifier, $.enum_specifier],
  ],

  rules: {
    ...require("./rules"),

    // Types
    type_specifier: ($, previous) => choice(previous, $.typeof_specifier, $.atomic_type_specifier),
    atomic_type_specifier: ($) => prec(1, seq("_Atomic", "(", $.type_descriptor, ")")),
    primitive_type: (_, previous) => choice(previous, seq("_BitInt", "(", /[^()]+/, ")")),
    type_qualifier: (_, previous) => choice(previous, "_Complex", "_Nullable"),
    storage_class_specifier: (_, previous) => choice(previous, "_Thread_local"),
    enum_specifier: ($, previous) => {
      const underlyingType = field("underlying_type", choice($.sized_type_specifier, $._type_identifier));
      const anyUnderlyingType = choice(underlyingType, field("underlying_type", $.primitive_type));
      return insertAfter(
        addAlternatives(
          previous,
          previous.members[1],
          seq(field("name", $._type_identifier), ":", underlyingType, field("body", $.enumerator_list)),
          seq(":", anyUnderlyingType, field("body", $.enumerator_list)),
        ),
        "enum",
        optional($.attribute_declaration),
      );
    },
    struct_specifier: ($, previous) => insertAfter(previous, "struct", optional($.attribute_declaration)),
    union_specifier: ($, previous) => insertAfter(previous, "union", optional($.attribute_declaration)),

    // Declarations
    declaration: ($, previous) =>
      choice(
        previous,
        seq(
          repeat($._declaration_modifiers),
          alias("auto", $.storage_class_specifier),
          field("declarator", alias($._inferred_declarator, $.init_declarator)),
          ";",
        ),
      ),
    _inferred_declarator: ($) => seq(field("declarator", $.identifier), "=", field("value", $.expression)),
    type_definition: ($, previous) => seq(repeat($.attribute_declaration), previous),
    _field_declaration_list_item: ($, previous) => choice(previous, $.static_assert_declaration, ";"),
    static_assert_declaration: ($) => seq(choice("static_assert", "_Static_assert"), $.argument_list, ";"),
    _field_declaration_declarator: ($, previous) => addAlternatives(previous, previous.members[0], $.bitfield_clause),

    // Statements and expressions
    case_statement: ($, previous) =>
      insertAfter(previous, field("value", $.expression), optional(seq("...", $.expression))),
    compound_literal_expression: ($, previous) => insertAfter(previous, "(", optional($.storage_class_specifier)),
    number_literal: (_, previous) => replace(previous, /[uUlLwWfFbBdD]*/, /[uUlLwWfFbBdDiIjqQ]*([fFiI]\d+x?)?/),
  },
});
