// ECMAScript 2026 with JSX, decorators and import phases.
const { addAlternatives, insertAfter, replace } = require("../grammar_functions");

const phaseAsIdentifier = ($) => alias(choice("defer", "source"), $.identifier);

module.exports = grammar(require("tree-sitter-javascript/grammar"), {
  name: "javascript",

  conflicts: ($, previous) => [...previous, [$.using_declaration, $.primary_expression]],

  rules: {
    ...require("./rules"),
    import_clause: ($, previous) => addAlternatives(previous, $.identifier, phaseAsIdentifier($)),
    export_statement: ($, previous) => insertAfter(previous, $._from_clause, optional($.import_attribute)),
    import_attribute: (_, previous) => addAlternatives(previous, "with", "assert"),
    // Reserved words are valid in `export { name as null }` and in `<label for="name" class="wide">`.
    _module_export_name: ($, previous) => replace(previous, $.identifier, reserved("properties", $.identifier)),
    _jsx_identifier: ($, previous) => reserved("properties", previous),
    field_definition: ($, previous) => insertAfter(previous, optional("static"), optional("accessor")),
    _reserved_identifier: (_, previous) => choice(previous, "accessor", "using"),
    decorator: ($, previous) => addAlternatives(previous, $.identifier, $.parenthesized_expression),
  },
});
