#include "environment/environment.h"

#include "util/files.h"

#include <doctest/doctest.h>

namespace whichtests {
namespace {

void install_package(const std::string& root, const std::string& version) {
    remove_path(root + "/site");
    write_file(root + "/site/rates-" + version + ".dist-info/RECORD",
               "../bin/rates,sha256=" + root + "\nrates/__init__.py,sha256=" + version + "\n");
}

TEST_CASE("a package differs by its version, not by where it is installed") {
    const TemporaryDirectory first;
    const TemporaryDirectory second;
    Cache cache(first.path());
    install_package(first.path(), "1.0");
    Environment recorded(first.path(), cache);
    const EnvironmentInput package = recorded.capture_package(first.path() + "/site/rates-1.0.dist-info/RECORD");
    const EnvironmentInput directory = recorded.capture_package(first.path() + "/site");
    const auto differs = [&](const EnvironmentInput& input) {
        return Environment(second.path(), cache).differs(input);
    };

    install_package(second.path(), "1.0");
    CHECK_FALSE(differs(package));
    install_package(second.path(), "2.0");
    CHECK(differs(package));
    CHECK_FALSE(differs(directory));
    write_file(second.path() + "/site/optional.py", "");
    CHECK(differs(directory));
    CHECK(differs({.kind = static_cast<EnvironmentKind>(9), .name = "unknown"}));
}

} // namespace
} // namespace whichtests
