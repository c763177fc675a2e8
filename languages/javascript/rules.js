// The rules that JavaScript, TypeScript and TSX share.
const { addAlternatives } = require("../grammar_functions");

module.exports = {
  // `import defer * as name from "x"`, `import source name from "x"`
  import_statement: ($, previous) =>
    addAlternatives(
      previous,
      $.import_clause,
      seq("defer", alias($._deferred_import_clause, $.import_clause)),
      seq("source", alias($._source_import_clause, $.import_clause)),
    ),
  meta_property: (_, previous) => choice(previous, seq("import", ".", choice("defer", "source"))),
  _deferred_import_clause: ($) => $.namespace_import,
  _source_import_clause: ($) => $.identifier,

  // An ampersand that starts no character reference is text.
  _jsx_child: ($, previous) => choice(previous, alias("&", $.jsx_text)),
  _jsx_string: ($, previous) => addAlternatives(previous, $.html_character_reference, alias("&", $.string_fragment)),
  unescaped_double_jsx_string_fragment: () => token.immediate(prec(1, /([^"&]|&[^#A-Za-z"])+/)),
  unescaped_single_jsx_string_fragment: () => token.immediate(prec(1, /([^'&]|&[^#A-Za-z'])+/)),
};
