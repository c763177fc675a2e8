#include "environment/variables.h"

#include "util/error.h"
#include "util/file_descriptor.h"
#include "util/files.h"
#include "util/paths.h"
#include "util/process.h"
#include "util/regex.h"
#include "util/text.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <format>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <unistd.h>

namespace whichtests {
namespace {

constexpr std::size_t min_key_size = 16;

constexpr std::string_view public_variables =
    "CI COLORTERM COLUMNS DJANGO_SETTINGS_MODULE FORCE_COLOR GITHUB_ACTIONS GITLAB_CI GODEBUG GOGC GOMAXPROCS HOME "
    "JAVA_HOME LANG LANGUAGE LC_ALL LC_CTYPE LC_MESSAGES LINES LOGNAME NODE_ENV NODE_PATH NO_COLOR PATH PWD "
    "PYTHONDONTWRITEBYTECODE PYTHONHASHSEED PYTHONIOENCODING PYTHONPATH PYTHONUTF8 PYTHONWARNINGS SHELL TERM TMPDIR TZ "
    "USER VIRTUAL_ENV";

bool is_public_variable(std::string_view name) {
    static const std::vector<std::string_view> names = split(public_variables, ' ');
    return std::ranges::contains(names, name);
}

/// If the file cannot be created, the key lasts for this process only.
std::string load_user_key() {
    std::string key(2 * min_key_size, '\0');
    if (RAND_bytes(reinterpret_cast<unsigned char*>(key.data()), static_cast<int>(key.size())) != 1)
        throw Error("cannot generate a random key", "Set WHICHTESTS_ENVIRONMENT_KEY.");
    const std::string home = get_environment_variable("HOME").value_or("/dev/null");
    const std::string directory =
        get_environment_variable("XDG_STATE_HOME").value_or(home + "/.local/state") + "/whichtests";
    const std::string path = directory + "/environment-key";
    try {
        if (!path_exists(path)) {
            make_directories(directory);
            std::string temporary_path = path + ".XXXXXX";
            const FileDescriptor file(::mkstemp(temporary_path.data())); // Readable by its owner only.
            // link() fails if another process created the key first, whose key is then read below.
            if (::write(file.number(), key.data(), key.size()) == std::ssize(key))
                std::ignore = ::link(temporary_path.c_str(), path.c_str());
            remove_path(temporary_path);
        }
        const std::string stored_key = read_file(path);
        return stored_key.size() >= min_key_size ? stored_key : key;
    } catch (const Error&) {
        return key;
    }
}

std::string load_key() {
    const auto key = get_environment_variable("WHICHTESTS_ENVIRONMENT_KEY");
    if (key && key->size() < min_key_size)
        throw Error(
            std::format("WHICHTESTS_ENVIRONMENT_KEY has {} bytes, and needs at least {}", key->size(), min_key_size),
            "Set it to a random secret, such as the output of `openssl rand -hex 32`.");
    return key ? *key : load_user_key();
}

std::string compute_hmac(std::string_view text) {
    static const std::string key = load_key();
    std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
    if (HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()),
             reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data(), nullptr) == nullptr)
        throw Error("OpenSSL cannot compute HMAC-SHA-256", "Check its configuration with `openssl list -providers`.");
    return {digest.begin(), digest.begin() + 16};
}

/// Omits the variables that a shell sets for each command.
std::string list_variable_names() {
    std::vector<std::string> names;
    for (char** entry = environ; *entry != nullptr; ++entry)
        if (const std::string_view name = split(*entry, '=').front();
            !name.starts_with("WHICHTESTS_") && name != "_" && name != "OLDPWD" && name != "SHLVL")
            names.emplace_back(name);
    std::ranges::sort(names);
    return join(names, "=");
}

} // namespace

std::string digest_variable(const std::string& name, const std::string& root) {
    if (name == "*")
        return to_hex(hash_bytes(list_variable_names()));
    const char* raw_value = std::getenv(name.c_str());
    if (raw_value == nullptr)
        return {};
    std::string value;
    const std::string home = get_environment_variable("HOME").value_or("");
    // No value holds a NUL, so the placeholders are unambiguous.
    for (const std::string_view part : split(raw_value, ':')) {
        if (!root.empty() && is_within(part, root))
            value.append("\0r", 2).append(part.substr(root.size()));
        else if (!home.empty() && is_within(part, home))
            value.append("\0h", 2).append(part.substr(home.size()));
        else
            value += part;
        value += ':';
    }
    return is_public_variable(name) ? to_hex(hash_bytes(value)) : compute_hmac(name + '=' + value);
}

Hash hash_command_text(std::string_view text, Hash seed) {
    static const Regex assignment(R"((?m)^([A-Z_][A-Z0-9_]*)=.)");
    static const Regex credential(R"((?i)((?:secret|token|passw|credential|key)[\w.-]*[=\n].|://[^/\s]+@))");
    const bool is_public =
        std::ranges::all_of(assignment.find_all(text), is_public_variable) && credential.find_all(text).empty();
    return is_public ? hash_bytes(text, seed) : hash_bytes(compute_hmac(text), seed);
}

} // namespace whichtests
