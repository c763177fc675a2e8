// The published scanner, without the dedent that it forces where the grammar expects none. That dedent ends a block
// at a continuation line with less indentation, and at an unindented comment after a decorator.
#define tree_sitter_python_external_scanner_scan scan_published_token
#include <tree-sitter-python/src/scanner.c>
#undef tree_sitter_python_external_scanner_scan

bool tree_sitter_python_external_scanner_scan(void* payload, TSLexer* lexer, const bool* valid_symbols) {
    bool symbols[EXCEPT + 1];
    memcpy(symbols, valid_symbols, sizeof symbols);
    symbols[CLOSE_PAREN] = true; // The published scanner forces no dedent within parentheses.
    return scan_published_token(payload, lexer, symbols);
}
