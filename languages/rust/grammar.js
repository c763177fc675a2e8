// Rust 1.100, and the unstable syntax that crates commonly keep behind a `cfg`.
const { addAlternatives, commaSep, insertAfter, insertBefore, replace } = require("../grammar_functions");

const attributes = ($) => repeat($.attribute_item);
const allowDefault = (keyword) => (_, previous) => insertBefore(previous, keyword, optional("default"));

module.exports = grammar(require("tree-sitter-rust/grammar"), {
  name: "rust",

  conflicts: ($, previous) => [
    ...previous,
    [$.foreign_mod_item, $.function_modifiers],
    [$.function_modifiers, $.impl_item, $.trait_item],
    [$.const_item, $.function_modifiers],
    [$.function_modifiers, $.impl_item],
    [$.function_modifiers, $.trait_item],
  ],

  rules: {
    source_file: ($, previous) => insertAfter(previous, optional($.shebang), optional($.frontmatter)),
    frontmatter: () => token(seq(/---+[^\n]*\n/, repeat(/(-?-?[^-\n][^\n]*)?\n/), /---+/)),
    _reserved_identifier: (_, previous) => addAlternatives(previous, "union", "auto", "raw", "safe"),

    // Items
    _declaration_statement: ($, previous) => choice(previous, $.declarative_macro, $.trait_alias),
    foreign_mod_item: ($, previous) => insertBefore(previous, $.extern_modifier, optional("unsafe")),
    function_modifiers: (_, previous) => addAlternatives(previous, "unsafe", "safe"),
    static_item: (_, previous) => insertBefore(previous, "static", optional(choice("safe", "unsafe"))),
    struct_item: ($, previous) => {
      const [body] = previous.members.slice(-1);
      return addAlternatives(previous, body, seq($.where_clause, ";"));
    },
    field_declaration: ($, previous) => seq(previous, optional(seq("=", field("value", $._expression)))),
    trait_item: (_, previous) =>
      insertBefore(insertBefore(previous, "trait", optional("auto")), optional("unsafe"), optional("const")),
    trait_alias: ($) =>
      seq(
        optional($.visibility_modifier),
        "trait",
        field("name", $._type_identifier),
        field("type_parameters", optional($.type_parameters)),
        "=",
        $._type,
        optional($.where_clause),
        ";",
      ),
    impl_item: (_, previous) => seq(optional(choice("default", "const")), addAlternatives(previous, "!", "const")),
    type_item: allowDefault("type"),
    const_item: allowDefault("const"),
    associated_type: ($, previous) =>
      seq(
        optional($.visibility_modifier),
        addAlternatives(previous, $.trait_bounds, seq($.trait_bounds, "=", field("type", $._type))),
      ),
    parameters: ($, previous) => replace(previous, optional($.attribute_item), attributes($)),

    // Macros
    macro_definition: (_, previous) =>
      addAlternatives(previous, "macro_rules!", alias(/macro_rules\s+!/, "macro_rules!")),
    declarative_macro: ($) =>
      seq(
        optional($.visibility_modifier),
        "macro",
        field("name", $.identifier),
        prec.right(repeat1(alias($.delim_token_tree, $.token_tree))),
      ),
    _non_special_token: (_, previous) => choice(previous, "~"),
    token_tree_pattern: ($, previous) =>
      [")", "]", "}"].reduce((rule, closer) => insertBefore(rule, closer, optional("$")), previous),
    _tokens: (_, previous) => choice(previous, prec(-1, "$")),

    // Types
    dynamic_type: ($, previous) => addAlternatives(previous, $.tuple_type, $.lifetime),
    removed_trait_bound: (_, previous) => addAlternatives(previous, "?", seq("~", "const"), seq("[", "const", "]")),
    trait_bounds: ($, previous) => prec.right(choice(seq(previous, optional("+")), ":")),
    where_predicate: ($, previous) =>
      addAlternatives(previous, $.tuple_type, $.unit_type, $.dynamic_type, $.macro_invocation, $.never_type),
    type_arguments: ($, previous) =>
      choice(addAlternatives(previous, $._literal, $.negative_literal), seq(previous.members[0], ">")),
    type_parameters: (_, previous) => choice(previous, prec(1, seq("<", ">"))),
    type_binding: ($, previous) => addAlternatives(previous, $._type, $._literal, $.block),

    // Expressions and patterns
    tuple_expression: ($) =>
      seq("(", repeat1(seq(attributes($), $._expression, ",")), optional(seq(attributes($), $._expression)), ")"),
    closure_parameters: ($) =>
      seq("|", commaSep(seq(attributes($), choice($._pattern, $.parameter))), optional(","), "|"),
    field_pattern: ($, previous) =>
      seq(attributes($), addAlternatives(previous, $._field_identifier, $.integer_literal)),
    captured_pattern: ($, previous) =>
      addAlternatives(
        previous,
        $.identifier,
        $._reserved_identifier,
        alias(choice("bool", "char", "str"), $.identifier),
      ),
    macro_invocation: ($, previous) =>
      addAlternatives(previous, $._reserved_identifier, alias(choice("try", "bool", "char", "str"), $.identifier)),
    struct_pattern: ($, previous) => addAlternatives(previous, $.scoped_type_identifier, $.generic_type_with_turbofish),
  },
});
