#include "settings/settings.h"

#include "util/error.h"
#include "util/text.h"

#include <format>
#include <toml++/toml.h>

#include <functional>

namespace whichtests {
namespace {

using KnownSettings = std::map<std::string_view, Setting::Type>;

KnownSettings& get_known_settings() {
    static KnownSettings known;
    return known;
}

[[noreturn]] void fail_in_settings(unsigned line, std::string_view cause, const std::string& hint) {
    throw Error(std::format("{}:{}: {}", Settings::file_name, line, cause), hint);
}

std::string format_known_keys() {
    std::vector<std::string> keys;
    for (const auto& [key, type] : get_known_settings())
        keys.emplace_back(key);
    return join(keys, ", ");
}

/// What `node` should be, if it is not.
std::optional<std::string_view> find_type_mismatch(const toml::node& node, Setting::Type type) {
    const toml::array* list = node.as_array();
    const bool texts = list != nullptr && (list->empty() || list->is_homogeneous(toml::node_type::string));
    if (type == Setting::Type::text && !node.is_string())
        return "text in quotes";
    if (type == Setting::Type::texts && !texts)
        return R"(a list of texts, such as ["a", "b"])";
    if (type == Setting::Type::flag && !node.is_boolean())
        return "true or false";
    if (type == Setting::Type::number && !node.is_number())
        return "a number";
    return std::nullopt;
}

using SettingVisitor = std::function<void(const std::string& key, const toml::node& node)>;

void visit_settings(const toml::table& table, const std::string& prefix, const SettingVisitor& visit) {
    for (const auto& [name, node] : table) {
        const std::string key = prefix + std::string(name.str());
        const unsigned line = node.source().begin.line;
        if (const auto known = get_known_settings().find(key); known != get_known_settings().end()) {
            if (const auto requested = find_type_mismatch(node, known->second))
                fail_in_settings(line, std::format("{} must be {}", key, *requested), "Correct the value.");
            visit(key, node);
        } else if (const toml::table* inner = node.as_table()) {
            visit_settings(*inner, key + ".", visit);
        } else {
            fail_in_settings(line, "there is no setting " + key, "The settings are: " + format_known_keys() + ".");
        }
    }
}

} // namespace

Setting::Setting(std::string_view dotted_key, Type value_type) : key(dotted_key), type(value_type) {
    get_known_settings().emplace(key, type);
}

Settings::Settings(std::string_view toml) {
    constexpr std::size_t size_limit = 64 << 10;
    if (toml.size() > size_limit)
        throw Error(std::format("{} is larger than 64 KiB", file_name), "Use patterns instead of long lists.");
    try {
        visit_settings(toml::parse(toml), "", [&](const std::string& key, const toml::node& node) {
            Value& value = m_values[key];
            value.line = node.source().begin.line;
            value.number = node.is_boolean() ? static_cast<double>(node.value_or(false)) : node.value_or(0.0);
            if (node.is_string())
                value.texts.push_back(node.value_or(std::string()));
            if (const toml::array* list = node.as_array())
                for (const toml::node& item : *list)
                    value.texts.push_back(item.value_or(std::string()));
        });
    } catch (const toml::parse_error& error) {
        fail_in_settings(error.source().begin.line, error.description(), "Correct the TOML at that line.");
    }
}

const Settings::Value* Settings::find(const Setting& setting) const {
    const auto found = m_values.find(setting.key);
    return found == m_values.end() ? nullptr : &found->second;
}

std::optional<std::string> Settings::text(const Setting& setting) const {
    const Value* value = find(setting);
    return value != nullptr ? std::optional(value->texts.at(0)) : std::nullopt;
}

std::vector<std::string> Settings::texts(const Setting& setting) const {
    const Value* value = find(setting);
    return value != nullptr ? value->texts : std::vector<std::string>();
}

std::optional<bool> Settings::flag(const Setting& setting) const {
    const Value* value = find(setting);
    return value != nullptr ? std::optional(value->number != 0) : std::nullopt;
}

std::optional<double> Settings::number(const Setting& setting) const {
    const Value* value = find(setting);
    return value != nullptr ? std::optional(value->number) : std::nullopt;
}

std::string Settings::origin(const Setting& setting) const {
    const Value* value = find(setting);
    return value != nullptr ? std::format("{}:{}", file_name, value->line) : std::string(file_name);
}

} // namespace whichtests
