#include "formats/xml_reader.h"

#include "util/error.h"
#include "util/text.h"

#include <algorithm>
#include <exception>
#include <expat.h>
#include <format>
#include <vector>

namespace whichtests {
namespace {

std::string_view trim_leading_space(std::string_view text) {
    return text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
}

class XmlParser {
public:
    explicit XmlParser(XmlHandler& handler) : m_parser(XML_ParserCreate("UTF-8"), XML_ParserFree), m_handler(handler) {
        XML_SetUserData(m_parser.get(), this);
        XML_SetElementHandler(m_parser.get(), on_start, on_end);
        XML_SetCharacterDataHandler(m_parser.get(), on_text);
        XML_SetEntityDeclHandler(m_parser.get(), on_entity);
    }

    /// An empty chunk ends the document.
    void feed(std::string_view chunk) {
        m_bytes_since_event += chunk.size();
        if (XML_Parse(m_parser.get(), chunk.data(), static_cast<int>(chunk.size()), chunk.empty() ? 1 : 0) ==
            XML_STATUS_OK)
            return check_token_size(m_bytes_since_event);
        if (m_failure)
            std::rethrow_exception(m_failure);
        if (chunk.empty())
            throw Error("it ends in the middle of the XML");
        throw Error(std::format("line {}: bad XML: {}", line(), XML_ErrorString(XML_GetErrorCode(m_parser.get()))));
    }

private:
    /// Exceptions must not pass through expat, which is C.
    template <class Action>
    static void call_guarded(void* data, const Action& action) {
        auto& self = *static_cast<XmlParser*>(data);
        self.m_bytes_since_event = 0;
        if (self.m_failure)
            return;
        try {
            action(self);
            return;
        } catch (const Error& error) {
            self.m_failure =
                std::make_exception_ptr(Error(std::format("line {}: {}", self.line(), error.what()), error.hint()));
        } catch (...) {
            self.m_failure = std::current_exception();
        }
        XML_StopParser(self.m_parser.get(), XML_FALSE);
    }

    static void on_start(void* data, const char* qualified, const char** attributes) {
        call_guarded(data, [&](XmlParser& self) {
            std::string_view name = qualified;
            name.remove_prefix(name.find(':') + 1);
            if (++self.m_depth == self.m_open.size()) {
                check_nesting(self.m_depth);
                self.m_open.emplace_back();
            }
            if (self.m_open[self.m_depth] != name)
                self.m_open[self.m_depth] = name;
            self.m_handler.open(XmlTag(name, self.m_open[self.m_depth - 1], attributes));
        });
    }

    static void on_end(void* data, const char* /*name*/) {
        call_guarded(data, [](XmlParser& self) { self.m_handler.close(self.m_open[self.m_depth--]); });
    }

    static void on_text(void* data, const char* text, int size) {
        call_guarded(data, [&](XmlParser& self) {
            self.m_handler.text(self.m_open[self.m_depth], {text, static_cast<std::size_t>(size)});
        });
    }

    static void on_entity(void* data, const char*, int, const char*, int, const char*, const char*, const char*,
                          const char*) {
        call_guarded(data, [](XmlParser&) {
            throw Error("it declares an XML entity, and entities are never expanded",
                        "Import the report as the coverage tool wrote it.");
        });
    }

    XML_Size line() const { return XML_GetCurrentLineNumber(m_parser.get()); }

    std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> m_parser;
    XmlHandler& m_handler;
    std::vector<std::string> m_open{""}; ///< The open elements by depth. Deeper ones stay, to save allocations.
    std::size_t m_depth = 0;
    std::uint64_t m_bytes_since_event = 0;
    std::exception_ptr m_failure;
};

struct OpeningHandler : XmlHandler {
    void open(const XmlTag& tag) override {
        if (++elements <= 2)
            opening.append(tag.name).append(elements == 1 ? "/" : "");
    }
    std::size_t elements = 0;
    std::string opening;
};

} // namespace

void read_xml(ReportInput& input, XmlHandler& handler) {
    std::string_view chunk = trim_leading_space(input.next());
    XmlParser parser(handler);
    for (; !chunk.empty(); chunk = input.next())
        parser.feed(chunk);
    parser.feed({});
}

std::string get_xml_opening(std::string_view head) {
    constexpr std::size_t step = 512;
    head = trim_leading_space(head);
    if (!head.starts_with('<'))
        return {};
    OpeningHandler handler;
    XmlParser parser(handler);
    for (std::size_t at = 0; at < head.size() && handler.elements < 2; at += step)
        parser.feed(head.substr(at, step));
    return handler.opening;
}

} // namespace whichtests
