#pragma once

#include "runners/runner.h"

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

/// The id of a JVM test is "shop.CartTest$Empty#total".
namespace whichtests {

std::string get_outermost_class(std::string_view id);

/// Classes with their selected methods. A class without any is selected whole, with the classes nested in it.
using MethodsByClass = std::map<std::string, std::set<std::string>>;

/// The names for a runner's filter, in which `*` stands for what a shell or the filter's syntax would not keep.
MethodsByClass group_methods_by_class(const std::vector<PlannedTest>& tests);

/// The narrowest filter that `write` can make within the length that systems allow an argument: by method, else by
/// class, else by package, else `everything`.
std::string format_jvm_filter(const std::vector<PlannedTest>& tests, std::string (*write)(const MethodsByClass&),
                              std::string_view everything);

} // namespace whichtests
