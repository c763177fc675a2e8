// Kotlin 2.4. scanner.c replaces the published scanner.
const { addAlternatives, commaSep1, fallback, insertAfter, insertBefore, replace } = require("../grammar_functions");

const allowTrailingComma = (closer) => (_, previous) => insertBefore(previous, closer, optional(","));
const digits = (digit) => new RegExp(`[${digit}]([${digit}_]*[${digit}])?`);

module.exports = grammar(require("@tree-sitter-grammars/tree-sitter-kotlin/grammar"), {
  name: "kotlin",

  // In the order of enum Token in scanner.c.
  externals: ($) => [
    $._semi,
    $._class_member_semi,
    $.block_comment,
    $._not_is,
    $._in,
    $._q_dot,
    $._multiline_string_content,
    $._context_keyword,
    $._prefixed_string_start,
    $._prefixed_string_content,
    $._prefixed_string_end,
    $._interpolation_prefix,
    $._accessor_separator,
    $.identifier,
    "$",
    $._constructor_marker,
    $._error_marker,
  ],

  reserved: {
    global: () => ["class", "else", "for", "fun", "if", "interface", "object", "val", "var", "when", "while"],
  },

  conflicts: ($, previous) => [
    ...previous,
    [$.modifiers, $.type_modifiers],
    [$._simple_user_type, $._untyped_parameter],
    [$._named_component, $._full_destructuring],
    [$.if_expression, $.parenthesized_expression],
  ],

  rules: {
    // The scanner never emits this marker. It tests whether a primary constructor may follow on the next line.
    primary_constructor: ($, previous) => choice(previous, $._constructor_marker),

    // The value and the accessors are hidden rules, since the generator's time is quadratic in a rule's productions.
    property_declaration: ($, previous) => {
      const header = previous.content.members.slice(0, -3);
      return prec.right(seq(...header, optional($._property_value), optional($._accessors)));
    },
    _property_value: ($) => prec.right(choice(seq("=", $.expression), $.property_delegate, $.backing_field)),
    _accessors: ($) => {
      const getter = seq(optional($._accessor_separator), $.getter);
      const setter = seq(optional($._accessor_separator), $.setter);
      return prec.right(choice(seq(getter, optional(setter)), seq(setter, optional(getter))));
    },
    backing_field: ($) => prec.right(seq("field", optional(seq(":", $.type)), optional(seq("=", $.expression)))),

    // Declarations
    source_file: ($, previous) => replace(previous, $._semi, $._class_member_semi),
    file_annotation: ($, previous) => replace(previous, $._semi, optional(";")),
    class_body: (_, previous) => prec.dynamic(1, insertAfter(previous, "{", optional(";"))),
    companion_object: ($, previous) => choice(previous, seq("companion", $.class_body)),
    type_parameters: allowTrailingComma(">"),
    type_arguments: allowTrailingComma(">"),
    type_constraint: ($, previous) => prec.right(seq(repeat($.annotation), previous.content)),
    setter: allowTrailingComma(")"),
    use_site_target: (_, previous) => addAlternatives(previous, "field", "all"),
    _unescaped_annotation: ($, previous) =>
      replace(previous, $.constructor_invocation, prec.dynamic(1, $.constructor_invocation)),
    modifiers: ($, previous) => addAlternatives(previous, $.annotation, $.context_parameters),
    type_modifiers: ($, previous) => addAlternatives(previous, $.annotation, $.context_parameters),
    context_parameters: ($) =>
      seq(alias($._context_keyword, "context"), "(", commaSep1(choice($.parameter, $.type)), optional(","), ")"),

    // `val [first, second] = pair`, `(val name, val years = age) = person`
    multi_variable_declaration: ($, previous) =>
      choice(
        addAlternatives(previous, $.variable_declaration, $._named_component),
        seq("[", commaSep1(choice($.variable_declaration, $._named_component)), optional(","), "]"),
      ),
    _named_component: ($) =>
      choice(
        seq(choice("val", "var"), $.variable_declaration, optional(seq("=", field("property", $.identifier)))),
        seq($.variable_declaration, "=", field("property", $.identifier)),
      ),
    statement: ($, previous) => choice(previous, alias($._destructuring_declaration, $.property_declaration)),
    _destructuring_declaration: ($) =>
      fallback(seq(alias($._full_destructuring, $.multi_variable_declaration), "=", $.expression)),
    _full_destructuring: ($) => {
      const component = seq(
        choice("val", "var"),
        $.variable_declaration,
        optional(seq("=", field("property", $.identifier))),
      );
      return choice(
        seq("(", commaSep1(component), optional(","), ")"),
        seq("[", commaSep1(component), optional(","), "]"),
      );
    },

    // Statements and expressions
    block: (_, previous) => insertAfter(previous, "{", optional(";")),
    if_expression: ($, previous) =>
      addAlternatives(
        previous,
        $.block,
        alias($._for_block, $.for_statement),
        alias($._while_block, $.while_statement),
      ),
    // Any statement as the body would make the parse table many times larger.
    _for_block: ($) =>
      seq("for", "(", choice($.variable_declaration, $.multi_variable_declaration), "in", $.expression, ")", $.block),
    _while_block: ($) => seq("while", "(", field("condition", $.expression), ")", $.block),
    annotated_expression: ($, previous) =>
      addAlternatives(
        previous,
        $.expression,
        fallback(choice(alias($._for_block, $.for_statement), alias($._while_block, $.while_statement))),
      ),
    when_entry: ($, previous) => insertBefore(previous, "->", optional($.when_guard)),
    when_guard: ($) => seq("if", $.expression),
    catch_block: allowTrailingComma(")"),
    index_expression: ($, previous) => insertBefore(previous, "]", optional(",")),
    collection_literal: (_, previous) => choice(previous, seq("[", "]")),
    navigation_expression: ($, previous) =>
      choice(
        previous,
        prec.dynamic(1, { ...previous, content: seq($.expression, "::", alias("class", $.identifier)) }),
      ),
    callable_reference: ($, previous) => choice(previous, seq($.user_type, "?::", choice($.identifier, "class"))),
    function_value_parameters: ($, previous) =>
      addAlternatives(previous, $.parameter, fallback(alias($._untyped_parameter, $.parameter))),
    _untyped_parameter: ($) => $._identifier,

    // Literals
    primary_expression: ($, previous) => choice(previous, $.prefixed_string_literal),
    prefixed_string_literal: ($) =>
      seq(
        $._prefixed_string_start,
        repeat(
          choice(
            alias($._prefixed_string_content, $.string_content),
            alias($._prefixed_interpolation, $.interpolation),
          ),
        ),
        $._prefixed_string_end,
      ),
    _prefixed_interpolation: ($) =>
      seq(alias($._interpolation_prefix, "$"), choice($.identifier, seq("{", $.expression, "}"))),
    multiline_string_literal: (_, previous) => addAlternatives(previous, '""""', alias(/"{5}"*/, '"""')),
    number_literal: () =>
      token(seq(choice(digits("0-9"), seq(/0[xX]/, digits("0-9a-fA-F")), seq(/0[bB]/, digits("01"))), /[uU]?[lL]?/)),
  },
});
