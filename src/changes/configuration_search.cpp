#include "changes/configuration_search.h"

#include "util/paths.h"
#include "util/text.h"

#include <algorithm>
#include <cctype>

namespace whichtests {
namespace {

constexpr std::string_view configuration_extensions =
    " .xml .yml .yaml .json .toml .ini .cfg .conf .config .properties "
    ".factories .imports .gradle .kts .csproj .pro .sh ";
constexpr std::string_view template_extensions =
    " .html .jsp .ftl .vm .vue .svelte .astro .jinja .jinja2 .j2 .tmpl .gohtml "
    ".hbs .mustache .xaml .cshtml .razor .fxml .groovy .scala .pyx .ipynb ";

bool is_listed(std::string_view extensions, std::string_view path) {
    const std::string_view extension = get_extension(path);
    return !extension.empty() && contains(extensions, " " + std::string(extension) + " ");
}

bool contains_name(std::string_view text, std::string_view name) {
    const auto is_identifier_byte = [&](std::size_t index) {
        return index < text.size() &&
               (std::isalnum(static_cast<unsigned char>(text[index])) != 0 || text[index] == '_');
    };
    for (std::size_t offset = text.find(name); offset != std::string_view::npos; offset = text.find(name, offset + 1))
        if (!is_identifier_byte(offset - 1) && !is_identifier_byte(offset + name.size()))
            return true;
    return false;
}

} // namespace

const std::vector<ConfigurationSearch::Text>& ConfigurationSearch::load_texts() const {
    if (m_texts)
        return *m_texts;
    m_texts.emplace();
    for (std::uint32_t file = 0; m_snapshot != nullptr && file < m_snapshot->files().size(); ++file) {
        const std::string& path = m_snapshot->files()[file].path;
        const bool is_template = is_listed(template_extensions, path);
        const bool can_name_code =
            is_template || is_listed(configuration_extensions, path) || contains(path, "META-INF/");
        if (!can_name_code || get_stem(path).ends_with("-lock") || get_stem(path) == "changes")
            continue;
        if (std::optional<std::string> content = m_snapshot->text(to_file_id(file)))
            m_texts->push_back({path, std::move(*content), is_template});
    }
    return *m_texts;
}

std::optional<std::string> ConfigurationSearch::find_file(std::initializer_list<std::string_view> names) const {
    for (const Text& text : load_texts())
        if (std::ranges::all_of(names, [&](std::string_view name) { return contains_name(text.content, name); }))
            return text.path;
    return std::nullopt;
}

std::optional<std::string> ConfigurationSearch::find_template(std::string_view name) const {
    for (const Text& text : load_texts())
        if (text.is_template && contains_name(text.content, name))
            return text.path;
    return std::nullopt;
}

} // namespace whichtests
