// C++26.
const { addAlternatives, commaSep1, insertAfter, insertBefore, replace } = require("../grammar_functions");

const addFileItems = ($, previous) =>
  choice(previous, $.module_declaration, $.import_declaration, $.export_declaration, $.consteval_block);

module.exports = grammar(require("tree-sitter-cpp/grammar"), {
  name: "cpp",

  conflicts: ($, previous) => [
    ...previous,
    [$.storage_class_specifier, $.template_instantiation],
    [$._declarator, $.pointer_expression],
    [$.pointer_expression, $.template_type, $.template_function],
    [$._declaration_modifiers, $.friend_declaration],
    [$.field_expression, $.template_method],
    [$.pack_index_type, $.pack_index_expression],
    [$.parameter_list, $.expression],
    [$.expression, $.delete_method_clause],
  ],

  rules: {
    ...require("../c/rules"),

    // Modules
    _top_level_item: addFileItems,
    _block_item: addFileItems,
    module_declaration: ($) =>
      seq(optional("export"), "module", optional(field("name", $.module_name)), optional($.attribute_declaration), ";"),
    import_declaration: ($) =>
      seq(
        optional("export"),
        "import",
        field("name", choice($.module_name, $.string_literal, $.system_lib_string)),
        ";",
      ),
    module_name: ($) => seq(optional(":"), $.identifier, repeat(seq(choice(".", ":"), $.identifier))),
    export_declaration: ($) =>
      seq(
        "export",
        choice(
          $.declaration_list,
          $.function_definition,
          $.declaration,
          $._empty_declaration,
          $.type_definition,
          $.alias_declaration,
          $.using_declaration,
          $.template_declaration,
          $.namespace_definition,
          $.namespace_alias_definition,
          $.linkage_specification,
        ),
      ),

    // Functions
    function_definition: ($, previous) =>
      choice(previous, seq($._declaration_specifiers, field("declarator", $._declarator), $.delete_method_clause)),
    delete_method_clause: ($, previous) => insertBefore(previous, ";", optional(seq("(", $._string, ")"))),
    _function_postfix: ($) => prec.right(repeat1(choice($.virtual_specifier, $.requires_clause, $.contract_specifier))),
    contract_specifier: ($) =>
      seq(
        choice("pre", "post"),
        optional($.attribute_declaration),
        "(",
        optional(seq(field("result", $.identifier), ":")),
        $.expression,
        ")",
      ),
    parameter_list: ($, previous) => insertAfter(previous, "(", optional($.this)),
    optional_parameter_declaration: ($, previous) =>
      addAlternatives(
        addAlternatives(previous, $.expression, $.initializer_list),
        $.abstract_reference_declarator,
        $.abstract_pointer_declarator,
      ),
    variadic_parameter_declaration: ($, previous) =>
      addAlternatives(previous, $.variadic_declarator, alias($._variadic_pointer_declarator, $.pointer_declarator)),
    _variadic_pointer_declarator: ($) => seq("*", repeat($.type_qualifier), $.variadic_declarator),
    operator_name: (_, previous) =>
      addAlternatives(addAlternatives(previous, "[]", alias(/\[ +\]/, "[]")), "()", alias(/\( +\)/, "()")),
    lambda_expression: ($, previous) =>
      addAlternatives(
        previous,
        optional(field("declarator", $.abstract_function_declarator)),
        field("declarator", alias($._lambda_declarator, $.abstract_function_declarator)),
      ),
    _lambda_declarator: ($) =>
      choice(
        seq($.attribute_declaration, optional(choice($._function_declarator_seq, $._lambda_specifiers))),
        seq(field("parameters", $.parameter_list), "static", optional($._lambda_specifiers)),
        seq(optional("static"), $._lambda_specifiers),
        "static",
      ),
    _lambda_specifiers: ($) =>
      choice(
        seq(
          repeat1(choice(alias(choice("mutable", "constexpr", "consteval"), $.type_qualifier), $.noexcept)),
          optional($.trailing_return_type),
        ),
        $.trailing_return_type,
      ),

    // Classes
    _field_declaration_list_item: ($, previous) => choice(previous, $.consteval_block),
    base_class_clause: ($, previous) => addAlternatives(previous, $._class_name, $.decltype, $.splice),
    field_declaration: ($, previous) =>
      choice(
        addAlternatives(
          previous,
          $.bitfield_clause,
          seq(":", $.number_literal, "=", field("default_value", $.expression)),
        ),
        seq($._declaration_specifiers, $.bitfield_clause, ";"),
      ),
    friend_declaration: ($, previous) =>
      choice(
        addAlternatives(
          previous,
          "constexpr",
          "inline",
          seq($.attribute_declaration, optional(choice("constexpr", "inline"))),
        ),
        seq("friend", $._class_name, "...", ";"),
      ),
    enum_specifier: ($, previous) =>
      insertAfter(
        addAlternatives(
          previous,
          previous.content.members[2],
          seq($._enum_base_clause, field("body", $.enumerator_list)),
        ),
        optional(choice("class", "struct")),
        optional($.attribute_declaration),
      ),

    // Templates and other declarations
    template_instantiation: ($, previous) =>
      seq(optional("extern"), choice(previous, seq("template", $._empty_declaration))),
    optional_type_parameter_declaration: ($, previous) =>
      seq(
        previous,
        optional(
          choice($.abstract_pointer_declarator, $.abstract_reference_declarator, $.abstract_function_declarator),
        ),
      ),
    using_declaration: ($, previous) =>
      choice(
        previous,
        seq("using", commaSep1(seq(optional("typename"), $.qualified_identifier, optional("..."))), ";"),
      ),
    static_assert_declaration: ($, previous) => replace(previous, $._string, $.expression),
    structured_binding_declarator: ($, previous) => insertBefore(previous, $.identifier, optional("...")),
    attribute_declaration: ($, previous) =>
      insertAfter(
        addAlternatives(previous, $.attribute, seq("=", $.expression)),
        "[[",
        optional(seq("using", $.identifier, ":")),
      ),
    type_specifier: ($, previous) => choice(previous, $.typeof_specifier, $.pack_index_type),
    pack_index_type: ($) => seq($._type_identifier, "...[", $.expression, "]"),
    decltype: ($, previous) => addAlternatives(previous, $.expression, $.comma_expression),

    // Reflection
    consteval_block: ($) => seq("consteval", field("body", $.compound_statement)),
    reflect_expression: ($) => prec.right(seq("^^", choice("::", $.type_descriptor))),
    splice: ($) => seq("[:", $.expression, ":]"),
    dependent_type: ($, previous) => addAlternatives(previous, $.type_specifier, $.splice),
    _scope_resolution: ($, previous) => addAlternatives(previous, $.decltype, $.splice),

    // Statements
    if_statement: ($, previous) =>
      addAlternatives(previous, field("condition", $.condition_clause), seq(optional(choice("!", "not")), "consteval")),
    for_range_loop: (_, previous) => seq(optional("template"), previous),
    co_return_statement: ($, previous) => addAlternatives(previous, $.expression, $.initializer_list),
    co_yield_statement: ($, previous) => addAlternatives(previous, $.expression, $.initializer_list),

    // Expressions
    _expression_not_binary: ($, previous) => choice(previous, $.reflect_expression, $.splice, $.pack_index_expression),
    pack_index_expression: ($) => seq($.identifier, "...[", $.expression, "]"),
    call_expression: ($, previous) => addAlternatives(previous, $.primitive_type, $.decltype, $.auto),
    compound_literal_expression: ($, previous) => addAlternatives(previous, $.primitive_type, $.decltype, $.auto),
    field_expression: ($, previous) => addAlternatives(previous, $.destructor_name, $.operator_name, $.splice),
    initializer_pair: ($, previous) =>
      choice(previous, seq(field("designator", $.field_designator), field("value", $.initializer_list))),
  },
});
