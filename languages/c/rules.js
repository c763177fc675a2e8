// The rules that C and C++ share: GNU extensions, and what both standards have added.
const { addAlternatives, insertAfter, insertBefore, replace } = require("../grammar_functions");

module.exports = {
  // An argument of a macro may be empty, or hidden in a comment by syntax/repairs.h.
  argument_list: (_, previous) => {
    const argument = previous.members[1].members[0].members[0];
    return seq("(", optional(argument), repeat(seq(",", optional(argument))), ")");
  },
  offsetof_expression: ($, previous) =>
    insertBefore(previous, ")", repeat(choice($.field_designator, $.subscript_designator))),
  typeof_specifier: ($) =>
    seq(choice("typeof", "typeof_unqual", "__typeof", "__typeof__"), "(", choice($.expression, $.type_descriptor), ")"),
  enumerator: ($, previous) =>
    insertAfter(previous, field("name", $.identifier), repeat(choice($.attribute_declaration, $.attribute_specifier))),

  labeled_statement: ($, previous) => {
    const [label, colon, statement] = previous.members;
    return prec.right(seq(label, colon, optional(statement)));
  },
  goto_statement: ($, previous) => choice(previous, seq("goto", "*", $.expression, ";")),
  pointer_expression: ($, previous) => choice(previous, seq(field("operator", "&&"), $._statement_identifier)),

  // `\x{20}`, `\N{SPACE}`, and a line continuation before CR LF.
  escape_sequence: (_, previous) => addAlternatives(previous, /[^xuU]/, /[xuoN]\{[^}\n]+\}/, /\r\n/),
  gnu_asm_qualifier: (_, previous) => choice(previous, "__volatile", "__inline__"),
  ms_declspec_modifier: ($, previous) =>
    replace(previous, $.identifier, repeat1(seq($.identifier, optional($.argument_list)))),
};
