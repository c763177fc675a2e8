#include "syntax/parse.h"
#include "syntax/query.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <map>

namespace whichtests {
namespace {

std::vector<Call> parse_calls_of_last_unit(std::string_view language, std::string_view text) {
    return parse_outline(language, text).units.back().calls;
}

TEST_CASE("each name in a query file is in a grammar that uses the file") {
    std::map<std::string_view, std::vector<std::string>> unknown_everywhere;
    for (const LanguageTraits& language : get_languages()) {
        for (const std::string_view file : language.queries.words()) {
            const std::vector<std::string> unknown =
                read_query(get_grammar(language), get_query_text(file)).unknown_names;
            std::erase_if(unknown_everywhere.try_emplace(file, unknown).first->second, [&](const std::string& name) {
                return std::find(unknown.begin(), unknown.end(), name) == unknown.end();
            });
        }
    }
    for (const auto& entry : unknown_everywhere)
        for (const std::string& name : entry.second)
            FAIL_CHECK(entry.first, " has ", name);
    CHECK(unknown_everywhere.contains("java"));
}

TEST_CASE("a call has the type of its receiver in each language") {
    const std::pair<const char*, const char*> programs[] = {
        {"java", "class T { Cart cart; void t() { cart.add(x()); } }"},
        {"java", "class T { void t() { var cart = new Cart(); cart.add(x()); } }"},
        {"kotlin", "fun t() {\n val cart = Cart()\n cart.add(x())\n}\n"},
        {"python", "def t():\n cart = shop.Cart()\n cart.add(x())\n"},
        {"python", "class Cart:\n def t(self): self.add(x())\n"},
        {"javascript", "it('t', () => { new Cart().add(x()) })"},
        {"typescript", "function t(cart: Cart) { cart.add(x()) }"},
        {"go", "package p\nfunc t() { cart := &Cart{}; cart.add(x()) }\n"},
        {"go", "package p\nfunc t() { cart := NewCart(); cart.add(x()) }\n"},
        {"cpp", "void t(const shop::Cart* cart) { cart->add(x()); }"},
        {"csharp", "class T { void t() { var cart = new Cart(); cart.add(x()); } }"},
        {"rust", "fn t() { let mut cart = Cart::new(); cart.add(x()); }"},
    };
    for (const auto& program : programs) {
        INFO(std::string(program.second));
        const std::vector<Call> calls = parse_calls_of_last_unit(program.first, program.second);
        CHECK(std::count(calls.begin(), calls.end(), Call{make_symbol("add"), make_symbol("Cart"), {0}}) == 1);
    }
}

TEST_CASE("a call has the types of its arguments") {
    const Call call = parse_calls_of_last_unit("java", R"(class T {
        static final char[] MARKS = {};
        void t(java.util.List<String> rows) { Text.join(1L, "a", rows, (Object) null, MARKS, null); } })")
                          .front();
    CHECK(call.receiver == make_symbol("Text"));
    CHECK(call.arguments == std::vector<Symbol>{make_symbol("long"), make_symbol("String"), make_symbol("List"),
                                                make_symbol("Object"), make_symbol("char[]"), 0});
}

} // namespace
} // namespace whichtests
