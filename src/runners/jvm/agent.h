#pragma once

#include "command/options.h"
#include "runners/runner.h"

#include <string>
#include <vector>

/// What Maven, Gradle and applications share. The variable WHICHTESTS_JVM names a directory that holds:
///
///     agent.jar        the agent from recorders/jvm, which is also Maven's extension
///     sources          the Java and Kotlin files, one a line
///     skipped-classes  the test classes that need not be loaded, one a line
///     layout/          see runners/jvm/layout.h
///
/// WHICHTESTS_SELECTIVE is not empty if the plan skips tests, so that a module may have none to run.
namespace whichtests {

constexpr Observations jvm_observations = make_observations(
    {Observation::reads, Observation::variables, Observation::packages, Observation::types, Observation::state});

std::vector<std::string> get_jvm_languages();

/// The directory above.
std::string get_jvm_directory(const Plan& plan);

/// Runs a build tool with `options` after its name, which is one of the space-separated `programs`, and returns its
/// status. The options must make it give the agent to the JVMs that run tests.
int run_jvm_build(const Plan& plan, std::string_view programs, const std::vector<std::string>& options);

/// As classify_options(), with the JVM's version and options. `test` is no filter, and `wider_goals` run more tests.
CommandAnalysis analyze_build_command(std::span<const std::string> arguments, const OptionTable& table,
                                      std::string_view wider_goals);

} // namespace whichtests
