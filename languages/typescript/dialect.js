// TypeScript 6, with or without JSX.
const { addAlternatives, commaSep1, fallback, insertAfter, replace } = require("../grammar_functions");

const allowReservedName = ($, previous) =>
  addAlternatives(previous, $.identifier, alias($._reserved_identifier, $.identifier));

/** Returns the grammar for `name`, which is "typescript" or "tsx". */
module.exports = (name) =>
  grammar(require(`tree-sitter-typescript/${name}/grammar`), {
    name,

    conflicts: ($, previous) => [
      ...previous,
      [$.variable_declarator, $.primary_expression],
      [$.optional_tuple_parameter, $.predefined_type],
      [$._type_query_call_expression_in_type_annotation, $.import_type],
      [$.primary_expression, $.decorator_call_expression],
      [$.primary_expression, $.decorator_parenthesized_expression],
      [$.primary_expression, $.decorator_member_expression],
      [$.assignment_expression, $._initializer],
      [$.call_expression, $.import_type],
      [$.call_expression, $._type_query_call_expression_in_type_annotation, $.import_type],
      [$.primary_expression, $.using_declaration],
      [$._type_query_call_expression, $.import_type],
      [$.call_expression, $._type_query_call_expression, $.import_type],
      [$.ambient_declaration],
    ],

    rules: {
      ...require("../javascript/rules"),

      // Modules
      import_clause: ($, previous) =>
        addAlternatives(previous, $._import_identifier, alias(choice("defer", "source"), $.identifier)),
      import_alias: (_, previous) => insertAfter(previous, "import", optional("type")),
      export_statement: ($, previous) =>
        insertAfter(
          choice(
            previous,
            seq("export", "type", choice("*", $.namespace_export), $._from_clause, $._semicolon),
            seq("export", "import", optional("type"), $.import_require_clause, $._semicolon),
            seq("export", "default", field("declaration", alias($._anonymous_signature, $.function_signature))),
          ),
          $._from_clause,
          optional($.import_attribute),
        ),
      _anonymous_signature: ($) =>
        seq(
          optional("async"),
          "function",
          $._call_signature,
          choice($._semicolon, $._function_signature_automatic_semicolon),
        ),
      ambient_declaration: ($, previous) => choice(previous, seq("global", $.statement_block)),

      // Classes
      public_field_definition: ($, previous) => {
        const override = optional($.override_modifier);
        return addAlternatives(
          previous,
          optional("accessor"),
          seq(optional(choice("static", "abstract")), override, "accessor"),
          seq(choice(seq("abstract", override), seq("static", "declare")), optional("readonly")),
        );
      },
      abstract_method_signature: ($, previous) =>
        seq(
          repeat(field("decorator", $.decorator)),
          insertAfter(previous, optional($.override_modifier), optional("async")),
        ),
      decorator_parenthesized_expression: ($, previous) => choice(previous, fallback(seq("(", $.expression, ")"))),

      // Statements and expressions
      _reserved_identifier: (_, previous) => choice(previous, "abstract", "accessor", "global", "using"),
      _for_header: (_, previous) => addAlternatives(previous, choice("let", "const"), seq(optional("await"), "using")),
      // The published grammar reads `using name = value` as an assignment. Only a name may follow `using`.
      assignment_expression: ($, previous) =>
        choice(
          replace(previous, optional("using"), blank()),
          prec.right("assign", seq("using", field("left", $.identifier), "=", field("right", $.expression))),
        ),
      declaration: ($, previous) => choice(previous, fallback($.using_declaration)),
      using_declaration: ($) => seq(optional("await"), "using", commaSep1($.variable_declarator), $._semicolon),
      call_expression: ($, previous) =>
        choice(
          previous,
          fallback(
            prec(
              "call",
              seq(
                field("function", $.expression),
                field("type_arguments", $.type_arguments),
                field("arguments", $.template_string),
              ),
            ),
          ),
        ),
      new_expression: ($, previous) => addAlternatives(previous, $.primary_expression, $.new_expression),

      // Types
      tuple_parameter: allowReservedName,
      optional_tuple_parameter: allowReservedName,
      type_query: ($, previous) => addAlternatives(previous, $.this, fallback($.import_type)),
      index_signature: (_, previous) => seq(optional("static"), previous),
      index_type_query: ($, previous) => addAlternatives(previous, $.primary_type, $.readonly_type),
      type_parameter: ($, previous) =>
        addAlternatives(
          insertAfter(previous, optional("const"), seq(optional("in"), optional("out"))),
          $._type_identifier,
          alias("out", $.type_identifier),
        ),
      primary_type: ($, previous) => choice(previous, fallback($.import_type)),
      import_type: ($) =>
        prec.right(
          seq(
            $.import,
            $.arguments,
            repeat(seq(".", alias($.identifier, $.property_identifier))),
            optional($.type_arguments),
          ),
        ),
    },
  });
