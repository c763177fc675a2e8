#pragma once

#include "formats/report_input.h"

#include <string>
#include <string_view>

namespace whichtests {

/// A start tag. Names have no namespace prefix.
class XmlTag {
public:
    XmlTag(std::string_view element, std::string_view enclosing, const char** attributes)
        : name(element), parent(enclosing), m_attributes(attributes) {}
    /// An attribute's value; empty if it is absent.
    std::string_view operator[](std::string_view attribute) const {
        for (const char** pair = m_attributes; *pair != nullptr; pair += 2)
            if (**pair == attribute.front() && *pair == attribute)
                return pair[1];
        return {};
    }

    const std::string_view name;
    const std::string_view parent; ///< Empty for the root.

private:
    const char** m_attributes;
};

class XmlHandler {
public:
    virtual ~XmlHandler() = default;
    virtual void open(const XmlTag& tag) = 0;
    virtual void close(std::string_view /*name*/) {}
    /// A chunk of the text that lies directly in the element `name`.
    virtual void text(std::string_view /*name*/, std::string_view /*piece*/) {}
};

/// Streams a document. No DTD is loaded, and one that declares entities is refused.
void read_xml(ReportInput& input, XmlHandler& handler);

/// The root element and its first child, as "coverage/project" or "coverage/". Empty if `head` does not start XML.
/// Throws an Error if it starts like XML that is damaged or declares entities.
std::string get_xml_opening(std::string_view head);

} // namespace whichtests
