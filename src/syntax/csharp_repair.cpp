#include "syntax/c_tokens.h"
#include "syntax/repairs.h"
#include "syntax/words.h"

namespace whichtests {
namespace {

/// Renames `keyword` where the punctuation after it shows that it is an identifier. In a literal that is harmless.
void rename_contextual_keyword(std::string& text, std::string_view keyword, std::string_view punctuation) {
    for (std::size_t offset = text.find(keyword); offset != std::string::npos;
         offset = text.find(keyword, offset + 1)) {
        const std::size_t next = text.find_first_not_of(" \t\r\n", offset + keyword.size());
        if (next != std::string::npos && punctuation.contains(text[next]) &&
            (offset == 0 || !is_word_byte(text[offset - 1])))
            text[offset] = '_';
    }
}

} // namespace

std::string repair_csharp(std::string_view text) {
    std::string result(text);
    if (text.contains("#if") || text.substr(text.rfind('\n') + 1).contains('#')) {
        CTokens tokens(text, CDialect::csharp);
        repair_directives(tokens, CDialect::csharp);
        result = tokens.take_result();
    }
    for (const std::string_view keyword : {"async", "extension", "partial", "record", "required"})
        rename_contextual_keyword(result, keyword, "=,;.?:)[]}&|>+-");
    rename_contextual_keyword(result, "await", "=,;.?:)");
    return result;
}

} // namespace whichtests
