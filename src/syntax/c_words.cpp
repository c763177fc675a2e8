#include "syntax/c_words.h"

#include "syntax/c_tokens.h"
#include "util/text.h"

#include <unordered_map>

namespace whichtests {
namespace {

enum class KeywordKind { none, type, specifier, operator_name, statement, other };

KeywordKind get_keyword_kind(std::string_view token) {
    static const auto kinds = [] {
        std::unordered_map<std::string_view, KeywordKind> result;
        const auto add_keywords = [&](KeywordKind kind, std::string_view keywords) {
            for (const std::string_view keyword : split(keywords, ' '))
                result.emplace(keyword, kind);
        };
        add_keywords(KeywordKind::type, "int void char bool long short float double auto unsigned signed size_t");
        add_keywords(KeywordKind::specifier,
                     "const static inline extern struct class enum union typedef typename volatile friend "
                     "virtual explicit constexpr consteval constinit mutable register thread_local restrict "
                     "__restrict __restrict__ __inline __inline__ _Atomic export");
        add_keywords(KeywordKind::operator_name,
                     "and or not xor bitand bitor compl not_eq new delete sizeof throw co_await operator "
                     "requires __extension__");
        add_keywords(KeywordKind::statement,
                     "return case else do goto if for while switch catch try break continue co_return co_yield "
                     "using namespace template concept public private protected default");
        add_keywords(KeywordKind::other,
                     "noexcept override final decltype alignas _Alignas asm __asm__ __asm __attribute__ "
                     "__declspec typeof __typeof__ module import");
        return result;
    }();
    const auto found = kinds.find(token);
    return found == kinds.end() ? KeywordKind::none : found->second;
}

} // namespace

bool is_type_keyword(std::string_view token) {
    return get_keyword_kind(token) == KeywordKind::type;
}

bool is_specifier(std::string_view token) {
    return get_keyword_kind(token) == KeywordKind::specifier;
}

bool is_operator_keyword(std::string_view token) {
    return get_keyword_kind(token) == KeywordKind::operator_name;
}

bool is_statement_keyword(std::string_view token) {
    return get_keyword_kind(token) == KeywordKind::statement;
}

bool is_name(std::string_view token) {
    return is_identifier(token) && get_keyword_kind(token) == KeywordKind::none;
}

bool is_attribute_name(std::string_view token) {
    return is_name(token) &&
           (is_macro_name(token) || (token.starts_with('_') && token.ends_with('_')) || token.starts_with("__"));
}

bool is_string(std::string_view token) {
    return token.size() > 1 && token.ends_with('"') && !token.starts_with('#');
}

} // namespace whichtests
