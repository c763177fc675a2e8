// C# 14. Each contextual keyword would add thousands of parse states, so syntax/repairs.h handles those.
const { addAlternatives } = require("../grammar_functions");

module.exports = grammar(require("tree-sitter-c-sharp/grammar.js").default, {
  name: "c_sharp",

  rules: {
    type_parameter_constraint: (_, previous) => choice(previous, seq("allows", "ref", "struct")),
    function_pointer_parameter: (_, previous) => addAlternatives(previous, "ref", seq("ref", "readonly")),

    // `*cursor++ = *--end`
    assignment_expression: ($, previous) => addAlternatives(previous, $.lvalue_expression, $.postfix_unary_expression),
    _pointer_indirection_expression: ($, previous) => addAlternatives(previous, "*", seq("*", choice("++", "--"))),
  },
});
