// Go 1.27.
const { addAlternatives, fallback, insertAfter, insertBefore } = require("../grammar_functions");

module.exports = grammar(require("tree-sitter-go/grammar"), {
  name: "go",

  conflicts: ($, previous) => [...previous, [$.type_parameter_declaration, $._simple_type]],

  rules: {
    method_declaration: ($, previous) =>
      insertAfter(
        previous,
        field("name", $._field_identifier),
        field("type_parameters", optional($.type_parameter_list)),
      ),

    // `new(limit + 1)`, and a call of a function that shadows `new` or `make`.
    special_argument_list: ($, previous) =>
      addAlternatives(
        addAlternatives(previous, $._expression, $.variadic_argument),
        $._type,
        fallback(choice($._expression, $.variadic_argument)),
      ),

    // The last item of a group or a file needs no terminator.
    const_declaration: ($, previous) => insertBefore(previous, ")", optional($.const_spec)),
    var_spec_list: ($, previous) => insertBefore(previous, ")", optional($.var_spec)),
    source_file: ($, previous) => addAlternatives(previous, optional($._top_level_declaration), $._declaration),
  },
});
