#include "store/run_codec.h"

#include "store/run_objects.h"
#include "store/sections.h"
#include "util/error.h"
#include "util/files.h"

#include <doctest/doctest.h>

#include <filesystem>

namespace whichtests {
namespace {

Run make_run_to_encode() {
    return {.tests = {{.id = "a", .outcome = Outcome::passed, .dependency_set = 1},
                      {.id = "b", .outcome = Outcome::failed, .dependency_set = 0}},
            .dependency_sets = {{.label = "import", .executed = {{to_file_id(1), 2}}, .environment = {0, 1}},
                                {.label = "", .used_types = {{to_file_id(0), 3}, {to_file_id(2), 0}}, .uses = {0}}},
            .environment_inputs = {{EnvironmentKind::variable, "TZ", "1"}, {EnvironmentKind::package, "a.jar", ""}}};
}

std::string append_section(std::string bytes, std::uint64_t tag) {
    ByteWriter writer;
    writer.write_varint(tag);
    writer.write_string("data");
    return bytes += writer.take_bytes();
}

TEST_CASE("a run's body survives encoding") {
    const Run expected = make_run_to_encode();
    const Run actual = decode_body(encode_body(expected), 3);
    CHECK(actual.environment_inputs == expected.environment_inputs);
    CHECK(actual.dependency_sets.at(0).environment == expected.dependency_sets[0].environment);
    CHECK(actual.dependency_sets.at(1).used_types == expected.dependency_sets[1].used_types);
    CHECK(encode_body(actual) == encode_body(expected));
    CHECK_THROWS_AS(decode_body(encode_body(expected), 2), Error);
}

TEST_CASE("a run's header survives encoding") {
    const RunHeader expected{.info = {.runner = "pytest",
                                      .environment = {{"runtime", 7}, {"directory", 7}},
                                      .observations = make_observations({Observation::reads, Observation::state}),
                                      .origin = {.store = 99, .sequence = 300}}};
    const RunInfo actual = decode_header(append_section(encode_header(expected), 100)).info;
    CHECK(actual.environment == expected.info.environment);
    CHECK(actual.observations.bits == expected.info.observations.bits);
    CHECK(actual.origin.store == 99);
    CHECK(actual.origin.sequence == 300);
}

TEST_CASE("an unknown section is skipped, unless it holds dependencies") {
    const std::string body = encode_body(make_run_to_encode());
    CHECK(encode_body(decode_body(append_section(body, 100), 3)) == body);

    const Run run = decode_body(append_section(body, 101), 3);
    CHECK(run.has_unknown_dependencies);
    CHECK(run.tests.at(0).outcome == Outcome::unfinished);
    CHECK(run.tests.at(1).outcome == Outcome::failed);
    CHECK(run.dependency_sets.at(0).executed.size() == 1);
}

TEST_CASE("a repeated or missing section is refused") {
    CHECK_THROWS_AS(decode_body(append_section(encode_body(make_run_to_encode()), 1), 3), Error);
    CHECK_THROWS_AS(decode_body(append_section(std::string(sections_marker), 2), 3), Error);
    CHECK_THROWS_AS(decode_body(sections_marker, 3), Error);
}

TEST_CASE("a store numbers its runs, and its copy is another origin") {
    const TemporaryDirectory directory;
    RunOrigin first;
    {
        RunStore store(directory.path() + "/a");
        first = store.allocate_origin();
        store.add_runs({1}, {}, {}, true);
        store.add_runs({1, 2}, {}, {}, false);
        const RunArrivals arrivals = store.list_arrivals();
        CHECK(arrivals.at(1).is_local);
        CHECK_FALSE(arrivals.at(2).is_local);
        CHECK(arrivals.at(1).sequence < arrivals.at(2).sequence);
    }
    std::filesystem::copy(directory.path() + "/a", directory.path() + "/b");
    const RunOrigin second = RunStore(directory.path() + "/a").allocate_origin();
    CHECK(second.store == first.store);
    CHECK(second.sequence > first.sequence);
    CHECK(RunStore(directory.path() + "/b").allocate_origin().store != first.store);
}

} // namespace
} // namespace whichtests
